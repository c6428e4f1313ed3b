"""One zip file with every table and stored file of an install, in a form that suits either database."""
