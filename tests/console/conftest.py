from tests.console.fixtures import add_fact, provider, signed_in, wrong  # noqa: F401
