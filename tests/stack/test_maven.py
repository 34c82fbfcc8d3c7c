"""The settings that give Maven the proxy. tests/platforms has Maven use them."""

from xml.etree import ElementTree

import pytest

from listenerlab import BadInput
from listenerlab.stack import maven, proxy

MIRROR = """<?xml version="1.0" encoding="UTF-8"?>
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors><mirror><id>ours</id><url>https://mirror.test/é</url></mirror></mirrors>{}
</settings>"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    for name in proxy.VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "settings.xml"


def test_without_a_proxy_maven_is_left_alone(own):
    assert maven.with_proxy(own) is None


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"])
def test_the_proxy_joins_the_readers_own_settings(own, monkeypatch, variable):
    monkeypatch.setenv(variable, "me:p%40ss%3C@proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", "localhost, .corp.test")
    own.write_text(MIRROR.format(""), encoding="utf-8-sig")
    settings = ElementTree.fromstring(maven.with_proxy(own))
    assert settings.findtext("mirrors/mirror/url") == "https://mirror.test/é"
    assert {each.tag: each.text for each in settings.find("proxies/proxy")} == {
        "protocol": "http",
        "host": "proxy.test",
        "port": "3128",
        "username": "me",
        "password": "p@ss<",
        "nonProxyHosts": "localhost|*.localhost|corp.test|*.corp.test",
    }


def test_a_proxy_in_the_readers_settings_wins(own, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.test:3128")
    own.write_text(MIRROR.format("<proxies><proxy><host>theirs.test</host></proxy></proxies>"))
    assert maven.with_proxy(own) is None


def test_bad_input_is_named_and_a_password_is_not(own, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://me:sec#ret@proxy.test:3128")
    with pytest.raises(BadInput, match="address cannot be read") as refused:
        maven.with_proxy(own)
    assert "sec#ret" not in str(refused.value)
    own.write_text("<settings>")
    with pytest.raises(BadInput, match=r"settings\.xml cannot be read"):
        maven.with_proxy(own)
