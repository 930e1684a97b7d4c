"""A real Solr, from $SOLR_BIN or the path."""

import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest

from conspectus import ConspectusError, fetch

pytestmark = pytest.mark.servers

CATS = [{"id": f"c{n}", "title": f"Jaguar {n}", "body": "A big cat."} for n in range(1100)]
CARS = [{"id": "car", "title": "Motors", "body": "Engines and wheels", "private": "hush"}]
SCHEMA = """<schema name="papers" version="1.7"><uniqueKey>id</uniqueKey>
<fieldType name="string" class="solr.StrField"/>
<fieldType name="words" class="solr.TextField"><analyzer>
<tokenizer name="standard"/><filter name="lowercase"/></analyzer></fieldType>
<field name="id" type="string"/><dynamicField name="*" type="words" multiValued="true"/></schema>"""
# Like Solr's default configuration, it has a default field into which nothing is copied.
CONFIG = """<config><luceneMatchVersion>LATEST</luceneMatchVersion>
<schemaFactory class="ClassicIndexSchemaFactory"/>
<requestHandler name="/select" class="solr.SearchHandler">
<lst name="defaults"><str name="df">_text_</str></lst></requestHandler></config>"""


@pytest.fixture(scope="module")
def solr(tmp_path_factory):
    program = os.environ.get("SOLR_BIN") or shutil.which("solr")
    assert program, "Set SOLR_BIN, or put solr on the path."
    home = tmp_path_factory.mktemp("solr")
    (home / "papers/conf").mkdir(parents=True)
    (home / "papers/core.properties").write_text("name=papers")
    (home / "papers/conf/schema.xml").write_text(SCHEMA)
    (home / "papers/conf/solrconfig.xml").write_text(CONFIG)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"SOLR_LOGS_DIR": str(home / "logs"), "SOLR_PID_DIR": str(home)}
    environment["STOP_PORT"] = "0"
    if (java := Path(program).parent / "java").exists():  # conda-forge brings its own
        environment["SOLR_JAVA_HOME"] = str(java.resolve().parents[1])
    command = [program, "start", "-f", "--force", "--user-managed", "--host", "127.0.0.1"]
    command += ["-p", str(port), "--solr-home", str(home)]
    with (home / "output").open("w") as output:
        server = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    url = f"http://127.0.0.1:{port}/solr/papers"
    try:
        deadline = time.monotonic() + 180
        while not indexed(url):
            running = server.poll() is None and time.monotonic() < deadline
            assert running, (home / "output").read_text()
            time.sleep(0.5)
        yield url
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def indexed(url):
    try:
        return httpx2.post(f"{url}/update?commit=true", json=CATS + CARS, timeout=60).is_success
    except httpx2.TransportError:
        return False


def test_every_page_is_read(solr):
    found = fetch(solr, "jaguar", limit=2000)
    assert {d.id for d in found} == {cat["id"] for cat in CATS}
    assert (found[0].title[:6], found[0].text) == ("Jaguar", "A big cat.")
    assert len(fetch(solr + "/select", "jaguar")) == 100


def test_a_blank_query_matches_everything_and_the_url_may_filter(solr):
    assert len(fetch(solr, "", limit=2000)) == 1101
    assert [d.id for d in fetch(solr + "/select?fq=id:car", None)] == ["car"]
    assert fetch(solr + "/select?qf=title", "wheels") == []


@pytest.mark.parametrize(
    "query", ["*:*", "private:hush", "{!lucene}private:hush", "${q}", "jag*", "jaguor~", '"(', "\\"]
)
def test_syntax_is_not_obeyed(solr, query):
    assert fetch(solr, query) == []


@pytest.mark.parametrize("query", ["wheels NOT engines", "-wheels", "wheels AND absent", "wheels)"])
def test_operators_are_words(solr, query):
    assert [d.id for d in fetch(solr, query)] == ["car"]


def test_errors(solr):
    with pytest.raises(ConspectusError, match=r"404.*name of the collection"):
        fetch(solr + "s", "cat")
    with pytest.raises(ConspectusError, match=r"400.*sort"):
        fetch(solr + "/select?sort=sideways", "cat")
    with pytest.raises(ConspectusError, match="no column nope"):
        fetch(solr, "cat", text="nope")
