from lxml.html import fromstring


def filled(client, path):
    """What a browser would send for the page's main form, untouched."""
    forms = fromstring(client.get(path).text).xpath("//main//form")
    return dict(max((form.form_values() for form in forms), key=len))
