"""How it is all going: counts kept by the hour, and the pages, alerts and metrics that read them."""
