"""The pages and the API: a router in each file."""
