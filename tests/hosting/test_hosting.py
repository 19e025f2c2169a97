"""Installing the app and hosting it. These build environments, so `make test-hosting` runs them."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_live_class import choose, shows, start
from tests.driver import ROOT, App, Host, Server, free_port
from tests.test_reader import FORMS


def run(*command, **options):
    return subprocess.run(
        [*map(str, command)], check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def environment(folder, *requirements, python=sys.executable):
    run(python, "-m", "venv", folder)
    run(folder / "bin" / "pip", "install", "--quiet", *requirements)
    return folder / "bin"


@pytest.fixture
def checkout(tmp_path):
    """A git repository of the working tree's files, so that uncommitted changes are tested too."""
    folder = tmp_path / "checkout"
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        run(
            "git", "-c", "user.name=test", "-c", "user.email=test@example.com", *command, cwd=folder
        )
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_starts_with_everything_and_adds_one_module(source, checkout, tmp_path, browser):
    requirement = f"git+{checkout.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", checkout)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    commands = environment(tmp_path / "venv", requirement)
    shutil.rmtree(checkout)
    code = "from importlib.metadata import files as f; "
    code += "print(*{path.parts[0] for path in f('logistic-playground')})"
    tops = run(commands / "python", "-c", code, cwd=tmp_path).split()
    assert [top for top in tops if not top.endswith(("..", ".dist-info"))] == ["playground"]

    with Server([commands / "logistic-playground"], folder=tmp_path) as server:
        app = App(browser.new_page(reduced_motion="reduce"), server.url).open("dataset=real_tumors")
        assert "−19.85" in app.read("formula")
        assert app.stage.evaluate("stage => getComputedStyle(stage).color") == "rgb(27, 34, 48)"
        assert "Step 1 of 4" in app.open("lesson=xor").widget("side").inner_text()
        app.page.close()


def newer_python():
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = [
        *sorted(pyenv.glob("versions/3.1[2-9]*/bin/python")),
        "python3.12",
        "python3.13",
        "python3.14",
        sys.executable,
    ]
    for python in filter(shutil.which, candidates):
        if (
            subprocess.run(
                [python, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"],
                capture_output=True,
            ).returncode
            == 0
        ):
            return python
    pytest.fail("The rehearsal needs Python 3.12 or later, as Community Cloud has")


def fingerprint(folder):
    return {
        path: hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_community_cloud_rehearsal(checkout, tmp_path, browser, monkeypatch):
    commands = environment(
        tmp_path / "venv", "-r", checkout / "requirements.txt", python=newer_python()
    )
    run("chmod", "-R", "a-w", checkout)
    before = fingerprint(checkout)  # root ignores the permissions, so compare afterwards too
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with Host([commands / "streamlit", "run", "app.py"], folder=checkout, prefix="/~/+") as server:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        host = server.url.removesuffix("~/+")
        # The host's own page: it frames the app, passes its query in, and mirrors changes to it.
        outer = """<body style="margin:0"><iframe style="border:0;width:100vw;height:99vh"
            sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-downloads"
            ></iframe><script>
            document.querySelector("iframe").src = "/~/+/" + location.search;
            onmessage = ({data}) => data.type === "SET_QUERY_PARAM"
                && history.replaceState({}, "", "/" + data.queryParams);
            </script>"""
        page.route(
            lambda url: url.partition("?")[0] == host,
            lambda route: route.fulfill(content_type="text/html", body=outer),
        )
        app = App(page, host[:-1], page.frame_locator("iframe")).open("dataset=moons")

        formula = app.changing(lambda: app.click_at(3, 3)).read("formula")
        link = app.press("share").root.locator("code").inner_text()
        assert link == page.url
        assert app.download("points").count(b"\n") == 202
        assert b"mount(" in app.download("animation")
        assert app.open(link).read("formula") == formula
        expect(app.open_view("reference").view).to_contain_text("Training accuracy")
        assert (
            app.upload("ward.xlsx", FORMS["xlsx"])
            .press("use_data")
            .open_view("points")
            .data("points")
            == "6"
        )
        assert "present=1" in app.press("presenter").stage.evaluate("() => location.search")
        assert server.peak < server.MEGABYTES
        assert (app.faults, "Traceback" in server.log()) == ([], False)
        page.close()
    assert fingerprint(checkout) == before
    run("chmod", "-R", "u+w", checkout)


@pytest.fixture
def proxy(tmp_path):
    """Two processes behind docs/nginx.conf, and which of them have been used."""
    port, log = free_port(), tmp_path / "access.log"
    with Server() as first, Server() as second:
        site = (
            (ROOT / "docs" / "nginx.conf")
            .read_text()
            .replace("listen 80", f"listen 127.0.0.1:{port}")
        )
        site = site.replace(":8501", f":{first.port}").replace(":8502", f":{second.port}")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
            f"http {{ {folders} log_format where $upstream_addr; access_log {log} where;\n{site}}}"
        )
        nginx = subprocess.Popen(
            [
                shutil.which("nginx") or "/usr/sbin/nginx",
                "-e",
                "stderr",
                "-c",
                tmp_path / "nginx.conf",
            ]
        )

        def used():
            ports = {line.rpartition(":")[2] for line in log.read_text().split()}
            return {each for each in (first, second) if str(each.port) in ports}

        time.sleep(1)
        yield f"http://127.0.0.1:{port}", used
        nginx.terminate()
        nginx.wait()


def test_two_processes_behind_nginx_serve_a_link_alike(proxy, browser):
    (url, used), formulas = proxy, set()
    for _ in range(20):
        app = App(browser.new_page(reduced_motion="reduce"), url)
        formulas.add(app.open("dataset=spiral&hidden=5_3&steps=100").read("formula"))
        assert (
            app.upload("ward.csv", FORMS["clean"].encode()).press("use_data").data("points") == "6"
        )
        app.page.close()
        if len(used()) == 2:
            break
    assert (len(used()), len(formulas)) == (2, 1)


def test_a_class_meets_in_one_of_two_processes_wherever_its_students_were_before(proxy, browser):
    url, used = proxy

    def visit(digit, query):
        context = browser.new_context(reduced_motion="reduce")
        context.add_cookies([{"name": "playground", "value": digit, "url": url}])
        return App(context.new_page(), url).open(query)

    for own, other in ("23", "32"):
        teacher = visit(own, "lesson=outlier")
        code, by_hand = start(teacher), visit(other, "").press("open_lessons")
        by_hand.widget("join_code").locator("input").fill(code.lower())
        by_hand.page.keyboard.press("Enter")
        by_hand.page.wait_for_url(f"**room={code}")
        students = by_hand.ready(), visit(other, f"room={code}")
        for student in students:
            choose(student, 0)
        shows(teacher, "answered", "2 of 2")
        teacher.page.reload()
        shows(teacher.ready(), "answered", "2 of 2")
        assert code[0] == own
        for app in (teacher, *students):
            app.page.context.close()
    assert len(used()) == 2
