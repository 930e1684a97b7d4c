"""The views of an overview in a browser, which the app, the report and the notebook share.

The JavaScript modules here run as they stand: nothing is compiled but `vendor`.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
STYLES = ("base.css", "explorer.css", "views.css")
