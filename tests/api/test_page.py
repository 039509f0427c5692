"""The pages in Chromium, and the arithmetic of their map."""

import shutil
from itertools import combinations

import msgspec
import pytest
from playwright.sync_api import expect, sync_playwright

from pers_graph.api.drawing import MAP_HEIGHT, PIN_GAP, WIDTH, draw_map
from pers_graph.results import Item

MARKUP = '<img src=x onerror="document.title=1"> & </blockquote>'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("The page is tested in Chromium, and no `chromium` is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, the content policy blocks something, or another machine is asked."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or problems.append(sent.url))
        yield page
    assert problems == []


def test_each_method_shows_the_apis_groups_with_a_map_and_a_graph(page, service):
    page.goto(service.url)
    page.get_by_label("Find a reviewer").fill("u1")
    page.get_by_role("button", name="Find").click()
    for method in ("Rank", "Dense", "Core"):
        page.get_by_role("link", name=method, exact=True).click()
        page.wait_for_url(f"**explain={method.lower()}*")
        answer = service.get("/v1/users/u1/recommendations", explain=method.lower())
        expect(page.locator(".group h2")).to_have_text([group["label"] for group in answer["groups"]])
        for section, group in zip(page.locator(".group").all(), answer["groups"], strict=True):
            shown = section.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.place)")
            assert sorted(shown) == sorted(group["place_ids"])
        expect(page.locator(".map .pin")).to_have_count(10)
        pairs = {(a, place) for group in answer["groups"] for a in group["aspects"] for place in group["place_ids"]}
        expect(page.locator(".graph .grouped")).to_have_count(len(pairs))
    card = page.locator(".card").first
    expect(card.locator("blockquote")).to_be_visible()
    expect(card.locator(".bar").first).to_be_visible()
    card.hover()
    expect(page.locator(".map .lit")).to_have_attribute("data-place", card.get_attribute("data-place"))


def test_a_place_opens_by_keyboard_and_says_why(page, service):
    page.goto(f"{service.url}/?user=u1")
    name = page.locator(".card h3").first.inner_text()
    for key in ("Tab", "Enter", *["Tab"] * 4, "Enter"):  # the skip link, the three methods, the first place
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator(".verdict h2")).to_contain_text("Recommended: number")
    page.get_by_role("link", name="Back to the list").click()
    expect(page.locator("h1")).to_contain_text(service.get("/v1/users/u1")["name"])


def test_someone_new_picks_aspects_and_places(page, service):
    page.goto(service.url)
    page.get_by_role("link", name="Someone new").click()
    page.get_by_label("pet", exact=True).check()
    liked = page.locator("[name=likes]").first
    liked.check()
    expected = service.get("/v1/recommendations", cares="pet", likes=liked.get_attribute("value"))["items"]
    page.get_by_role("button", name="Show my places").click()
    page.wait_for_url("**cares=pet*")
    page.get_by_role("link", name="Dense").click()
    page.wait_for_url("**explain=dense*")
    expect(page.locator(".lead")).to_contain_text("From what you picked")
    expect(page.locator(".map title")).to_have_text([item["name"] for item in reversed(expected)])
    expect(page.locator(":checked")).to_have_count(2)


def test_every_page_fits_a_phone(page, service):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/?new=1", "/?find=nobody-at-all", "/place?place=p1&user=u1", "/docs"):
        assert page.goto(service.url + path).status == 200
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    page.get_by_text("/v1/classify").click()
    expect(page.locator("#classify")).to_contain_text("Each of one sentence or many")


def test_what_users_wrote_stays_text(page, service):
    service.write("POST", "/v1/places", name=MARKUP, place_id=MARKUP, address=MARKUP, categories=[MARKUP])
    text = "The food was <b>delicious</b> and fresh."
    for author in (MARKUP, "second", "third", "fourth"):
        assert service.write("POST", "/v1/reviews", user_id=author, place_id=MARKUP, text=text, stars=5).ok
    page.goto(service.url)
    page.get_by_label("Find a reviewer").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"Where {MARKUP} should go next")
    page.goto(service.send("GET", "/place", params={"place": MARKUP}).url)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("main img, blockquote b")).to_have_count(0)
    page.goto(service.send("GET", "/", params={"user": f"no {MARKUP}"}).url)
    expect(page.locator(".notice")).to_contain_text(f"There is no user with the id 'no {MARKUP}'")


def test_the_page_asks_for_the_read_key_once(page, start_service):
    with start_service(workers=1, PERS_READ_KEY="a-key-that-reads") as service:
        page.goto(f"{service.url}/?user=u1")
        for key, words in (("wrong", "That is not the key"), ("a-key-that-reads", "should go next")):
            page.get_by_label("Read key").fill(key)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(words)
        assert page.url == f"{service.url}/?user=u1"
        page.locator(".card h3 a").first.click()
        expect(page.locator(".verdict")).to_be_visible()
        page.close()


def located(*points):
    blank = Item("", None, None, None, None, None, [], None, None, None, 1, 0, None)
    return [msgspec.structs.replace(blank, place_id=f"p{i}", lat=lat, lon=lon) for i, (lat, lon) in enumerate(points)]


def test_the_map_has_north_up_and_a_true_scale_across_the_date_line():
    drawn = draw_map(located((60, 179.99), (60, -179.99), (60.01, 179.99), (None, None)), [])
    origin, east, north = (pin.spot for pin in drawn.pins)
    km = drawn.scale_km / drawn.scale_width
    assert ((east - origin) * km, (north - origin) * km) == pytest.approx((1.112, -1.112j), abs=0.01)
    assert draw_map(located((None, None)), []) is None


def test_pins_at_one_address_are_all_visible():
    heads = [pin.head for pin in draw_map(located(*[(10, 10)] * 10), []).pins]
    assert min(abs(one - other) for one, other in combinations(heads, 2)) > 0.9 * PIN_GAP
    assert all(0 < head.real < WIDTH and 0 < head.imag < MAP_HEIGHT for head in heads)
