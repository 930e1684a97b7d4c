"""The views, in a report opened from disk."""

import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from web.samples import animals

from conspectus.result import Memberships
from conspectus.writers import save
from conspectus.writers.report import notebook_html

pytestmark = pytest.mark.servers


@pytest.fixture
def show(page, tmp_path):
    def show(result=None):
        save(result or animals(), tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        page.get_by_role("main").wait_for()

    return show


def tile(page, label):
    return page.get_by_role("button", name=re.compile(f"^{label}, [0-9,]+ doc"))


def titles(page):
    return page.locator(".documents h3")


def test_a_concept_lists_its_documents_with_marks_and_reasons(page, show):
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition(":")[0]))
    show()
    tile(page, "Cats").click()
    expect(titles(page)).to_have_count(5)
    first, second = page.locator(".documents > li").all()[:2]
    expect(first.locator("mark")).to_have_text(["hunt", "hunted", "cats"])
    expect(first.locator(".reason")).to_have_text("Why: uses hunt, hunted, cats")
    expect(second.locator(".reason")).to_have_text("Why: by thesaurus, feline")
    tile(page, "Other").click()
    expect(titles(page)).to_have_text(["Tax returns"])
    assert set(asked) <= {"file", "data"}


def test_areas_follow_sizes(page, show):
    show()
    cats, dogs = (tile(page, name).locator("..").bounding_box() for name in ("Cats", "Dogs"))
    ratio = cats["width"] * cats["height"] / (dogs["width"] * dogs["height"])
    assert ratio == pytest.approx(5 / 2, rel=0.05)


def test_back_and_reload_keep_the_view(page, show):
    show()
    tile(page, "Cats").dblclick()
    expect(tile(page, "Dogs")).to_have_count(0)
    tile(page, "Tigers").click()
    page.get_by_role("tab", name="Tree").click()
    page.reload()
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Tigers")
    page.go_back()
    expect(tile(page, "Tigers")).to_have_attribute("aria-pressed", "true")
    expect(tile(page, "Dogs")).to_have_count(0)


def test_the_keyboard_is_enough(page, show):
    show()

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key, delay=40)

    press("Tab Tab Tab Tab Enter Enter")  # theme, tabs, breadcrumb, the map; select, zoom
    expect(tile(page, "Lions")).to_be_focused()
    press("Escape")
    expect(tile(page, "Cats")).to_be_focused()
    page.wait_for_timeout(400)  # for the tiles to settle
    press("ArrowDown Enter")
    expect(titles(page)).to_have_text(["Lions hunt", "Lion cubs"])
    page.get_by_role("tab", name="Map").focus()
    press("ArrowRight Tab Tab Home ArrowDown ArrowDown Enter")
    expect(titles(page)).to_have_text(["Tigers swim", "Tiger stripes"])
    press("ArrowLeft ArrowLeft")
    expect(page.get_by_role("treeitem")).to_have_count(3)


def test_a_node_has_its_definition_and_the_documents_below_it(page, show):
    show()
    page.get_by_role("tab", name="Ontology").click()
    page.get_by_role("button", name="an animal that eats meat").click()
    expect(titles(page)).to_have_count(6)
    expect(page.locator(".reason").last).to_have_text("Why in Dogs: uses dogs")
    expect(page.locator(".diagram .link")).to_have_count(2)


def test_a_cell_by_year_lists_its_documents_and_a_filter_narrows_them(page, show):
    show()
    page.get_by_role("tab", name="By field").click()
    page.get_by_role("button", name="Cats, 2021: 3 documents (100%)").click()
    expect(titles(page)).to_have_text(["Lion cubs", "Tigers swim", "Tiger stripes"])
    page.get_by_role("searchbox").fill("SWIM")
    expect(titles(page)).to_have_text(["Tigers swim"])
    page.get_by_role("searchbox").fill("(a[")
    expect(page.get_by_text("None of these has “(a[”")).to_be_visible()


def test_markup_and_script_links_are_inert(page, show):
    markup = "</script><svg onload=alert(1)><!--\ud800"
    base = animals()
    urls = [
        "javascript:alert(1)",
        " JaVa\tScript:alert(1)",
        "data:text/html,x",
        "http://localhost/a",
    ]
    show(
        animals(
            documents=[
                replace(
                    one, title=markup, text=markup, url=urls[min(at, 3)], fields={"year": markup}
                )
                for at, one in enumerate(base.documents)
            ],
            outlines=[replace(one, label=markup, terms=(markup,)) for one in base.outlines],
            ontology=[replace(one, label=markup, definition=markup) for one in base.ontology],
            query=markup,
        )
    )
    expect(titles(page).first).to_contain_text("<svg onload=alert(1)>")
    links = page.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert links == ["http://localhost/a"] * 4
    page.locator(".tile button").first.click()
    for tab in page.get_by_role("tab").all():
        tab.click()
        expect(page.locator("[onload]")).to_have_count(0)


def test_chinese_terms_are_marked_without_spaces(page, show):
    base = animals()
    documents = [replace(one, title="", text="NBA篮球比赛今晚开始") for one in base.documents]
    outlines = [replace(one, terms=("篮球", "NBA")) for one in base.outlines]
    show(animals(documents=documents, outlines=outlines, language="zh"))
    tile(page, "Dogs").click()
    expect(page.locator(".documents > li").first.locator("mark")).to_have_text(["NBA", "篮球"])


def test_only_whole_words_are_marked_and_neighbours_share_a_mark(page, show):
    base = animals()
    text = "Barkøy embark: dogs bark. Пёс, пёсик."
    documents = [replace(one, title="", text=text) for one in base.documents]
    outlines = [replace(one, terms=("bark", "пёс")) for one in base.outlines]
    show(animals(documents=documents, outlines=outlines))
    tile(page, "Dogs").click()
    expect(page.locator(".documents > li").first.locator("mark")).to_have_text(["dogs bark", "Пёс"])


def test_no_documents_and_no_concepts_say_so(page, show):
    bare = {"outlines": [], "ontology": []}
    show(animals(**bare, documents=[], ids=[], memberships=Memberships.join([])))
    expect(page.get_by_text("There is nothing here to group.")).to_be_visible()
    none = Memberships(np.zeros(8, int), np.zeros(0, int), np.zeros(0))
    show(animals(**bare, memberships=none))
    expect(page.get_by_text("No concepts stand out")).to_be_visible()
    expect(titles(page)).to_have_count(7)


def test_a_narrow_screen_never_scrolls_sideways(page, show):
    page.set_viewport_size({"width": 340, "height": 640})
    show()
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_it_follows_the_systems_theme_until_told_otherwise(page, show):
    page.emulate_media(color_scheme="dark")
    show()
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 249, 246)")


def test_two_overviews_in_a_notebook_keep_apart(page):
    page.set_content(notebook_html(animals()) * 2)
    first, second = (page.locator("iframe").nth(at).content_frame for at in (0, 1))
    tile(first, "Dogs").click()
    expect(titles(first)).to_have_count(2)
    expect(titles(second)).to_have_count(7)
