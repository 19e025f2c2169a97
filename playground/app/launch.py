"""The `logistic-playground` command. Its arguments go to `streamlit run`."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parent.parent
    # A wheel carries the script and its theme inside the package; a checkout keeps them at the top.
    folder = package / "site" if (package / "site").is_dir() else package.parent
    cli.main(["run", str(folder / "app.py"), *sys.argv[1:]], prog_name="streamlit")
