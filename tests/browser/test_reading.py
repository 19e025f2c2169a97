"""Reading a model in the page: errors, a case, prices, the U-curve and typed features."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import also_in_firefox
from tests.browser.test_uploading import choose_inputs
from tests.browser.test_views import row


def type_in(app, name, words):
    app.widget(name).locator("input").click()
    app.page.keyboard.press("Control+a")
    app.page.keyboard.type(f"{words}\n")
    return app.settle()


def upload(visit, path):
    return visit().upload(path.name, path.read_bytes())


def test_challenger(visit, published):
    app = upload(visit, published / "challenger_data.csv").press("use_data").open_view("weights")
    assert row(app, "intercept")[1] == "7.378636"
    assert row(app, "Temperature") == ["−0.232163", "0.108237", "−0.4443 to −0.02002", "0.0320"]
    expect(app.view).to_contain_text("multiplies the odds of “1” by 0.79 ")
    expect(app.view).to_contain_text("Deviance 20.31519 · Null deviance 28.26715 · AIC 24.31519")
    type_in(app.open_view("predict"), "case0", "70")
    assert row(app, "% to") == ["23%", "8.5% to 49%"]
    type_in(app, "case0", "31")
    assert row(app, "% to") == ["99.96%", "48.2% to > 99.99%"]
    expect(app.view).to_contain_text("Extrapolating: “Temperature” is 31")
    assert float(app.part("plot").get_attribute("data-ranges").split(",")[0]) < 31
    assert "case" not in app.page.url


def test_bank(visit, published):
    app = choose_inputs(upload(visit, published / "bank.csv"), "marital", "duration")
    assert app.press("use_data").read("commonest") == "88.5%"
    assert row(app.open_view("weights"), "single")[1] == "0.165276"
    expect(app.view).to_contain_text("Deviance 2689.716")
    app.open_view("predict").select("case0", "single")
    assert (
        row(type_in(app, "case2", "1000"), "% to")[0] == "61.7%"
    )  # σ(0.4789), from the published θ


def test_pokemon(visit, published):
    app = upload(visit, published / "Pokemon.csv")
    choose_inputs(app, "Total", "HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed")
    expect(app.press("use_data").open_view("weights").view).to_contain_text("“Total” is the sum of")
    expect(app.view).not_to_contain_text("Std. error")


@also_in_firefox
def test_an_unfinished_run_gets_its_band_in_one_click(visit):
    app = visit().open_view("uncertainty")
    assert "band" not in app.read("legend")
    assert "95% band" in app.press("mend_unfinished").read("legend")
    app.pick("h_scale", "Log-odds")
    assert "log-odds" in app.part("plot").get_attribute("aria-label")
    assert "hypothesis h" in app.press("close_view").part("plot").get_attribute("aria-label")


def test_the_case_can_be_dragged_and_adds_no_point(visit):
    app = visit("dataset=blobs&optimizer=newton&view=predict&case=2_-2")
    app.changing(lambda: app.drag((2, -2), (-3, 3)))
    assert abs(float(app.widget("case0").locator("input").input_value()) + 3) < 0.1
    assert app.data("points") == "200"


def test_prices_move_the_threshold(visit):
    app = visit("dataset=rare&view=threshold").pick("judged_by", "Prices")
    type_in(app, "price1", "20").press("cheapest")
    assert int(app.box("threshold").input_value()[:-1]) < 15
    app.pick("judged_by", "Precision–recall").widget("class_weight").locator("label").first.click()
    expect(app.view.locator(".legendtext").nth(1)).to_contain_text("average precision")


@also_in_firefox
def test_clicking_the_u_curve_sets_the_value(visit):
    app = visit("dataset=moons&degree=5&optimizer=newton&view=u_curve").pick("varied", "L1 λ₁")
    app.changing(lambda: app.click_at(0.5, 0.2, "u-curve"))
    assert app.box("l1").input_value() == "3"
    app.page.mouse.move(*app.spot(0.5, 0, "weight-paths"))
    in_use = int(re.search(r"(\d+) of 20 weights", app.read("tip"))[1])
    cells = app.open_view("weights").view.locator("tbody td").all_inner_texts()
    assert cells.count("0") == 20 - in_use > 10


@also_in_firefox
def test_a_typed_feature(visit):
    app = type_in(visit("dataset=rings").unfold("models"), "formula", "log(x1)")
    expect(app.page.get_by_role("alert").filter(has_text="undefined")).to_contain_text("point 5")
    expect(app.widget("formula").locator("input")).to_have_value("log(x1)")
    type_in(app, "formula", "sqrt(x1^2 + x2^2)")
    expect(app.widget("formula").locator("input")).to_have_value("")
    app.page.reload()
    assert "sqrt(x₁² + x₂²)" in app.ready().read("formula")
    pill = app.widget("formulas").locator("button")
    assert "data:image" in pill.evaluate("b => getComputedStyle(b, '::before').backgroundImage")
    assert "sqrt" not in app.changing(pill.click).read("formula")
    assert "sqrt" in app.changing(pill.click).read("formula")


def test_hovering_where_a_formula_is_undefined(visit):
    app = visit("dataset=rings&terms=x2_log(x1%2B2.3)")
    app.page.mouse.move(*app.spot(-2.45, 2))
    expect(app.part("tip")).to_contain_text("undefined")
