"""The teacher's web app and the HTTP API, on one SQLite file. `application.create_app` puts them together."""
