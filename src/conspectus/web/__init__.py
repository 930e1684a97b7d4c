"""The web app and the HTTP API. They parse, call the library and present."""
