"""The main paths through the pages, in Chromium."""

import datetime as dt
import re
import shutil
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from pers_graph.api.access import Access
from pers_graph.api.app import create_app
from pers_graph.api.settings import HttpSettings

MARKUP = '<img src=x onerror="document.title=1"> & </blockquote>'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("The page is tested in Chromium, and no `chromium` is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def planned(own_town):
    """Neo4j is slow to plan a query for the first time. On a busy machine that could pass a request's deadline."""
    pers = own_town.service
    client = create_app(pers, Access(pers.settings, HttpSettings()), access_log=False).test_client()
    for path in ("/?user=u1&explain=rank&n=11", "/?explain=dense", "/place?place=p2&user=u1", "/reviews?place=p2"):
        assert client.get(path).status_code == 200


@pytest.fixture
def page(browser, planned):
    """Fails the test if a script breaks, the content policy blocks something, or another machine is asked."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or problems.append(sent.url))
        yield page
    assert problems == []


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def listed(within, selector=".card"):
    return within.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.place)")


def query(page):
    return parse_qs(urlsplit(page.url).query)


def test_a_reviewers_list_is_in_rank_order_and_each_method_groups_it(page, service):
    page.goto(service.url)
    page.get_by_text("For anyone", exact=True).click()
    enter(page, "Find a reviewer", "u1")
    items = service.get("/v1/users/u1/recommendations")["items"]
    assert listed(page) == [item["place_id"] for item in items]
    item = next(item for item in items if item["highlight"] and item["highlight"]["quote"])
    card = page.locator(f".card[data-place={item['place_id']}]")
    expect(card.locator(".claim").first).to_contain_text(item["highlight"]["text"])
    expect(card.locator("header")).to_contain_text(re.compile(rf"today.*{item['address']}.*km from where", re.DOTALL))
    card.hover()
    expect(page.locator(".map .lit")).to_have_attribute("data-place", item["place_id"])

    for view, method in (("Strengths", "core"), ("Leaders", "rank"), ("Tastes", "dense")):
        press(page, view)
        groups = service.get("/v1/users/u1/recommendations", explain=method)["groups"]
        expect(page.locator(".group h2")).to_have_text([group["label"] for group in groups])
        assert [listed(each, "li") for each in page.locator(".group").all()] == [each["place_ids"] for each in groups]
        pairs = {(aspect, place) for each in groups for aspect in each["aspects"] for place in each["place_ids"]}
        expect(page.locator(".graph .grouped")).to_have_count(len(pairs))
        expect(page.get_by_role("button", name=view)).to_be_focused()


def test_a_wish_that_names_a_place_to_be_near_is_answered_with_no_reviewer(page, service):
    hotel = service.get("/v1/places", category="Hotels")[0]
    page.goto(service.url)
    enter(page, "What do you feel like?", f"somewhere for Thai food near {hotel['name']}")
    assert query(page) == {"want": ["somewhere for Thai food"], "near": [hotel["name"]]}
    expect(page.locator("h1")).to_have_text(f"Somewhere for Thai food near {hotel['name']}")
    items = service.get("/v1/recommendations", want="Thai food", lat=hotel["lat"], lon=hotel["lon"])["items"]
    assert listed(page) == [item["place_id"] for item in items] and items[0]["category"] == "Thai"
    expect(page.locator(".card .claim").first).to_have_text(items[0]["evidence"][0]["reason"])


def test_filters_and_picks_outlast_a_change_of_view_and_come_off_one_by_one(page, service):
    page.goto(service.url)
    page.get_by_text("For anyone", exact=True).click()
    page.get_by_label("pet", exact=True).check()
    page.locator("[name=likes]").first.check()
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("But not").fill("Pizza")
    page.locator("[name=max_price]").select_option("3")
    page.get_by_label("Open at").fill("2027-01-08T19:30")
    asked = {"cares": "pet", "not_category": "Pizza", "max_price": "3", "open_at": "2027-01-08T19:30"}
    asked["likes"] = page.locator("[name=likes]").first.get_attribute("value")
    press(page, "Leaders")
    press(page, "Ranked")
    assert query(page) == {name: [value] for name, value in asked.items()}
    items = service.get("/v1/recommendations", **asked)["items"]
    assert listed(page) == [item["place_id"] for item in items]
    expect(page.locator(".card").first).to_contain_text(items[0]["opening"])

    press(page, "Remove the filter No Pizza")
    assert set(query(page)) == set(asked) - {"not_category"}
    press(page, f"Hide {page.locator('.card h3').first.inner_text()}")
    assert query(page)["exclude"][0] not in listed(page)
    press(page, "More places →")
    expect(page.locator(".card .rank").first).to_have_text("11")


def test_a_click_on_the_map_sets_the_position(page, service):
    page.goto(service.url)
    place = service.get(f"/v1/places/{listed(page)[0]}")
    # The stem of a pin starts where its place is. The pins are taken away, since they are links.
    click = """() => {
        const map = document.querySelector('.map');
        map.querySelectorAll('.pin').forEach(pin => pin.remove());
        const spot = map.querySelector('.stem').getPointAtLength(0).matrixTransform(map.getScreenCTM());
        return [spot.x, spot.y];
    }"""
    with page.expect_navigation():
        page.mouse.click(*page.evaluate(click))
    lat, lon = map(float, page.get_by_label("Near", exact=True).input_value().split(","))
    assert (lat, lon) == pytest.approx((place["lat"], place["lon"]), abs=0.001)
    assert listed(page) == [item["place_id"] for item in service.get("/v1/recommendations", lat=lat, lon=lon)["items"]]
    expect(page.locator(".card").first).to_contain_text("km from the chosen point")


def test_now_and_here_come_from_the_browser(page, service):
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation({"latitude": 41, "longitude": -101})
    page.clock.set_fixed_time(dt.datetime(2027, 1, 8, 19, 30))
    page.goto(service.url)
    press(page, "Open now")
    press(page, "Near me")
    assert query(page) == {"open_at": ["2027-01-08T19:30"], "near": ["41.0000, -101.0000"]}


def test_a_branch_of_a_chain_can_be_chosen_as_the_position(page, service):
    first, second, *_ = service.get("/v1/places", name="Bun Voyage", closed="true")
    page.goto(service.url)
    enter(page, re.compile(r"^\s*Near\s*$"), "bun voyage")
    expect(page.locator(".others summary")).to_contain_text(first["address"])
    page.get_by_text("Somewhere else?").click()
    press(page, f"Bun Voyage {second['address']}")
    expect(page.locator(".others summary")).to_contain_text(second["address"])
    items = service.get("/v1/recommendations", lat=second["lat"], lon=second["lon"])["items"]
    expect(page.locator(".card").first).to_contain_text(f"{items[0]['distance_km']:.1f} km from Bun Voyage")


def test_the_keyboard_finds_a_place_and_opens_the_review_behind_a_quote(page, service):
    item = next(item for item in service.get("/v1/users/u1/recommendations")["items"] if item["highlight"])
    page.goto(f"{service.url}/?user=u1")

    def open_by_keys(target):
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                break
        expect(target).to_be_focused()
        if target.get_attribute("name"):
            page.keyboard.type(item["name"])
        with page.expect_navigation():
            page.keyboard.press("Enter")

    open_by_keys(page.get_by_label("Find a place by name"))
    open_by_keys(page.locator(f".found a[href$='={item['place_id']}']"))
    expect(page.locator("h1")).to_have_text(item["name"])
    expect(page.locator(".verdict")).to_contain_text(f"Recommended: number {item['rank']}")
    for selector in (".parts", ".map .origin", ".hours"):
        expect(page.locator(selector).first).to_be_attached()
    quote = page.locator(".quote blockquote").first.inner_text()
    open_by_keys(page.locator(".quote a").first)
    expect(page.locator(".review")).to_contain_text(quote)
    open_by_keys(page.get_by_role("link", name="Back to the list"))
    assert query(page) == {"user": ["u1"]}


def test_a_place_charts_each_aspect_beside_its_peers(page, service):
    place = service.get(f"/v1/places/{service.get('/v1/places', category='Mexican')[0]['place_id']}")
    page.goto(f"{service.url}/place?place={place['place_id']}")
    years, chart = place["aspects"][0]["years"], page.locator(".aspects .trend").first
    said = [f"{each['year']}: {each['positive']} of {each['positive'] + each['negative']} praised it" for each in years]
    expect(chart.locator("circle title")).to_have_text(said)
    expect(chart.locator(".peers")).to_have_count(1)


def test_every_page_fits_a_phone_and_no_drawing_is_clipped(page, service):
    outside = """() => [...document.querySelectorAll('svg :is(text, circle)')].filter(part => {
        const [a, b] = [part, part.ownerSVGElement].map(each => each.getBoundingClientRect());
        return a.left < b.left || a.top < b.top || a.right > b.right || a.bottom > b.bottom;
    }).map(part => part.outerHTML)"""
    page.set_viewport_size({"width": 320, "height": 640})
    for path in ("/?name=grill", "/?user=u1&explain=core&n=50", "/place?place=p2&user=u1", "/reviews?place=p2", "/no"):
        page.goto(service.url + path)
        page.locator("details").evaluate_all("all => all.forEach(each => { each.name = ''; each.open = true; })")
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        assert page.evaluate(outside) == [], path


def test_what_users_wrote_stays_text(page, service):
    place = {"name": MARKUP, "place_id": MARKUP, "address": MARKUP, "categories": [MARKUP], "lat": 41, "lon": -101}
    assert service.write("POST", "/v1/places", **place, attributes={MARKUP: True}).ok
    text = f"The food was <b>delicious</b> and fresh. {MARKUP}"
    assert service.write("POST", "/v1/reviews", user_id=MARKUP, place_id=MARKUP, text=text, stars=5).ok
    everywhere = dict.fromkeys(("user", "want", "near", "name", "find_liked", "likes", "category", "city"), MARKUP)
    for path, asked, selector, words in (
        ("/", everywhere, "h1", f"near {MARKUP}"),
        ("/place", {"place": MARKUP, "user": MARKUP}, "h1", MARKUP),
        ("/reviews", {"place": MARKUP}, ".review", text),
        ("/", {"user": f"no {MARKUP}"}, ".notice", f"There is no user with the id 'no {MARKUP}'"),
    ):
        page.goto(f"{service.url}{path}?{urlencode(asked)}")
        expect(page.locator(selector)).to_contain_text(words)
        expect(page.locator("main img, title img, .review b")).to_have_count(0)


def test_the_page_asks_for_the_read_key_once_until_one_signs_out(page, start_service):
    with start_service(workers=1, PERS_READ_KEY="a-key-that-reads") as service:
        page.goto(f"{service.url}/?user=u1")
        for key, words in (("wrong", "That is not the key"), ("a-key-that-reads", "should go next")):
            enter(page, "Read key", key)
            expect(page.locator("main")).to_contain_text(words)
        assert page.url == f"{service.url}/?user=u1"
        page.locator(".card h3 a").first.click()
        expect(page.locator(".verdict")).to_be_visible()
        press(page, "Sign out")
        assert page.goto(f"{service.url}/?user=u1").status == 401
        page.close()
