"""In a codespace, a browser reaches JupyterLab by a name that GitHub gives the port."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from listenerlab.book import lab
from listenerlab.stack import engine

pytestmark = pytest.mark.lab


def test_jupyterlab_answers_to_the_forwarded_name_and_to_no_other(monkeypatch, tmp_path):
    monkeypatch.setenv("CODESPACE_NAME", "mine")
    monkeypatch.setenv("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN", "forwarded.test")
    port = lab.choose_port(None)
    with lab.serving(engine.require(), tmp_path, "page", port) as (url, _):
        address = urlsplit(url)

        def status(host):
            connection = HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request("GET", f"/api/contents?{address.query}", headers={"Host": host})
            with connection.getresponse() as response:
                return response.status

        assert (address.scheme, address.netloc) == ("https", f"mine-{port}.forwarded.test")
        assert (status(address.netloc), status("theirs.forwarded.test")) == (200, 403)
