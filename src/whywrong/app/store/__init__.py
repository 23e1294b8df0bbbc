"""What the app keeps, in one SQLite file. Every function takes a connection that is inside a transaction."""
