"""The app in Chromium, against a live server."""

import json
import re

import pytest
from playwright.sync_api import expect
from web.samples import DOCUMENTS, as_csv, many_texts

pytestmark = pytest.mark.servers
expect.set_options(timeout=20_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tile(page, label):
    return page.get_by_role("button", name=re.compile(f"^[^,]*{label}[^,]*, [0-9,]+ doc", re.I))


def heading(page):
    return page.locator(".heading")


def choose(page, content, name="notes.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("[type=file]").set_input_files(file)


def search(page, query):
    page.get_by_role("searchbox", name="Search").fill(query)
    page.keyboard.press("Enter")


def rename(page, old, new):
    tile(page, old).click()
    button(page, "Rename").click()
    page.keyboard.type(f"{new}\n")
    expect(tile(page, new)).to_be_visible()


@pytest.fixture
def notes(page, api):
    """The page, after the sample documents were dropped on it."""
    page.goto(str(api.base_url))
    page.get_by_text("Drop files or a folder").wait_for()
    dragged = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "notes.csv"));
            return transfer;
        }""",
        as_csv(DOCUMENTS).decode(),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dragged})
    expect(heading(page)).to_contain_text("18 documents · 3 concepts")
    return page


def test_a_dropped_file_is_explored_with_no_other_host(notes, api):
    asked = []
    notes.on("request", lambda request: asked.append(request.url))
    tile(notes, "violin").click()
    notes.reload()
    expect(notes.locator(".documents > li")).to_have_count(6)
    expect(notes.locator(".documents mark").first).to_have_text("violin")
    expect(notes.locator(".reason").first).to_contain_text("violin")
    notes.get_by_role("tab", name="By field").click()
    notes.get_by_label("Concepts by").select_option("owner")
    expect(notes.get_by_role("columnheader", name="private-1")).to_be_visible()
    assert {url.startswith(str(api.base_url)) for url in asked} == {True}


def test_pasted_texts_are_grouped_and_stay_text(page, api):
    page.goto(str(api.base_url))
    markup = "<img src=x onerror=alert(1)"
    page.get_by_label("Texts").fill("\n".join([*(one["text"] for one in DOCUMENTS), markup]))
    button(page, "Find concepts").click()
    expect(heading(page)).to_contain_text("19 documents")
    expect(page.locator(".documents > li").last).to_contain_text(markup)
    expect(page.locator("img")).to_have_count(0)


def test_a_wrong_column_is_explained_and_can_be_put_right(page, api):
    page.goto(str(api.base_url))
    page.get_by_text("How to read the files").click()
    page.get_by_label("Text column").fill("body")
    choose(page, as_csv(DOCUMENTS))
    expect(page.get_by_role("alert")).to_contain_text("body")
    page.get_by_label("Text column").fill("text")
    button(page, "Try again").click()
    expect(heading(page)).to_contain_text("18 documents")


def test_back_undoes_a_rename_and_a_merge(notes):
    rename(notes, "violin", "Fiddles")
    button(notes, "Merge").click()
    notes.get_by_role("checkbox", name=re.compile("bread", re.I)).check()
    notes.keyboard.press("Enter")
    expect(tile(notes, "Fiddles")).to_have_accessible_name("Fiddles, 12 documents")
    notes.go_back()
    expect(tile(notes, "Fiddles")).to_have_accessible_name("Fiddles, 6 documents")
    notes.go_back()
    expect(tile(notes, "violin")).to_be_visible()


def test_the_method_and_detail_change_and_one_concept_is_clustered_again(notes):
    def after(action):
        with notes.expect_response("**/view") as reply:
            action()
        expect(notes.get_by_role("main")).to_have_attribute("aria-busy", "false")
        return reply.value.json()["options"]

    assert after(button(notes, "Finer").click) == {"detail": 1}
    assert after(button(notes, "Coarser").click) == {"detail": 0}
    options = after(lambda: notes.get_by_label("Method").select_option("stc"))
    assert options == {"detail": 0, "method": "stc"}
    tile(notes, "violin").first.click()
    button(notes, "Re-cluster").click()
    expect(heading(notes)).to_contain_text(re.compile(r"in notes\.csv\s*6 documents"))


def test_an_export_has_the_edits(notes):
    rename(notes, "violin", "Fiddles")
    button(notes, "Export").click()
    with notes.expect_download() as download:
        notes.get_by_role("button", name="JSON").click()
    assert download.value.suggested_filename == "notes-concepts.json"
    concepts = json.loads(download.value.path().read_text())["concepts"]
    assert "Fiddles" in [concept["label"] for concept in concepts]


def test_long_work_shows_progress_through_a_reload_and_is_cancelled(page, api, tmp_path):
    page.goto(str(api.base_url))
    (tmp_path / "many.csv").write_bytes(as_csv([{"text": text} for text in many_texts(40_000)]))
    page.locator("[type=file]").set_input_files(tmp_path / "many.csv")
    page.wait_for_url(re.compile("job="))
    job = page.url.partition("job=")[2]
    page.reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    assert api.get(f"/api/jobs/{job}", params={"wait": 20}).json()["state"] == "cancelled"


def test_a_search_engine_is_searched_and_its_failure_is_shown(page, api):
    page.goto(str(api.base_url))
    search(page, "glacier")
    expect(heading(page)).to_contain_text(re.compile(r"“glacier” in notes\s*6 documents"))
    search(page, "fail")
    expect(page.get_by_role("alert")).to_contain_text("500")


def test_a_collection_is_searched_with_marks_and_reasons(page, library):
    page.goto(str(library.base_url))
    expect(heading(page)).to_contain_text("notes.db")
    page.get_by_label("How to search").select_option("keyword")
    search(page, "moraine")
    hits = library.collection.search("moraine", mode="keyword")
    expect(page.locator(".documents h3")).to_have_text([hit.title for hit in hits])
    expect(page.locator(".documents mark").first).to_have_text("moraine")
    expect(page.locator(".reason").first).to_contain_text(hits[0].reasons[0])
    button(page, "Similar").first.click()
    expect(heading(page)).to_contain_text(f"Like “{hits[0].title}”")
    page.go_back()
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("moraine")
    search(page, "quartz")
    expect(page.get_by_text("Nothing found")).to_be_visible()


def test_a_collections_edits_trials_and_new_files_are_stored(page, own_library):
    collection = own_library.collection
    page.goto(str(own_library.base_url))
    rename(page, "violin", "Fiddles")
    assert "Fiddles" in [concept.label for concept in collection.overview().concepts]
    button(page, "Hide").click()
    page.get_by_role("dialog").get_by_role("button", name="Hide").click()
    expect(tile(page, "Fiddles")).to_have_count(0)
    button(page, "1 hidden").click()
    page.get_by_role("button", name="Fiddles show again").click()
    expect(tile(page, "Fiddles")).to_be_visible()

    page.get_by_label("Method").select_option("kmeans")
    button(page, "Keep these").wait_for()
    assert collection.overview().method == "auto"
    button(page, "Keep these").click()
    expect(button(page, "Keep these")).to_have_count(0)
    assert collection.overview().method == "kmeans"

    button(page, "New").click()
    page.get_by_label("Add them to notes.db").check()
    choose(page, b"id,text\nnew,A violin made of quartz.\n")
    expect(heading(page)).to_contain_text("19 documents")
    assert "new" in collection
    expect(page.get_by_text("Added 1 document.")).to_be_visible()

    revision = collection.info()["revision"]
    button(page, "Refit").click()
    button(page, "Keep these").click()
    expect(button(page, "Refit")).to_be_visible()
    assert collection.info()["revision"] > revision


def test_the_page_asks_for_the_token(page, serve):
    page.goto(str(serve(CONSPECTUS_TOKEN="a-token-of-some-length").base_url))
    page.get_by_label("Token").fill("wrong")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_have_text("That is not the token.")
    page.get_by_label("Token").fill("a-token-of-some-length")
    button(page, "Continue").click()
    expect(page.get_by_text("Drop files or a folder")).to_be_visible()


def test_a_page_on_another_port_can_call_only_the_carrot2_endpoints(page, library, engine):
    page.goto(engine.url)
    call = "([url, method]) => fetch(url, { method }).then((r) => r.status, () => 'blocked')"
    for path, method, outcome in [
        ("/api/documents", "GET", "blocked"),
        ("/api/concepts/c1/hide", "POST", "blocked"),
        ("/service/list", "GET", 200),
    ]:
        assert page.evaluate(call, [str(library.base_url.join(path)), method]) == outcome
    assert library.collection.info()["hidden"] == []


def test_an_overview_that_is_gone_says_so(page, api):
    page.goto(f"{api.base_url}#overview=gone")
    button(page, "Start again").click()
    expect(page.get_by_text("Drop files or a folder")).to_be_visible()


def test_a_dropped_folder_is_read_with_its_subfolders(page, api, tmp_path):
    for at, one in enumerate(DOCUMENTS):
        folder = tmp_path / "notes" / str(at % 2)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{at // 2}.md").write_text(f"# {one['title']}\n\n{one['text']}")
    (tmp_path / "notes" / ".hidden.md").write_text("Not a note.")
    page.goto(str(api.base_url))
    page.get_by_text("Drop files or a folder").wait_for()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "notes")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})
    expect(heading(page)).to_contain_text("18 documents · 3 concepts")
