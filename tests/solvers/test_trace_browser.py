"""The page of a trace in a real browser."""

import pytest
from browsing import CHROMIUM, launched, watched

import nqsolve

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed"),
]
PAIR = "propagate:forward", "propagate:arc"


@pytest.fixture(scope="module")
def browser():
    yield from launched()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traces")
    nqsolve.trace(4, PAIR).save(folder / "four.html")
    nqsolve.trace(8, ["propagate:none", "propagate:alldiff:lines=both"]).save(folder / "eight.html")
    nqsolve.trace(nqsolve.Board(12, [(4, 1)], [(0, 0)]), max_nodes=50).save(folder / "cut.html")
    nqsolve.trace(
        8,
        "propagate:none:back=jump,propagate:forward:order=smallest:value=lcv,propagate:arc,propagate:alldiff",
        first=True,
    ).save(folder / "many.html")
    nqsolve.trace(8, "local:hill:sideways=3:seed=2,local:conflicts:seed=2").save(
        folder / "walk.html"
    )
    rules = nqsolve.Rules(
        regions=[["<b>", "<b>", "B", "B"], list("CCBB"), list("CDDB"), list("DDDD")]
    )
    nqsolve.trace(nqsolve.Board(4, rules=rules), "propagate:alldiff").save(folder / "regions.html")
    return folder


@pytest.fixture
def page(browser, folder, request):
    yield from watched(browser, (folder / f"{getattr(request, 'param', 'four')}.html").as_uri())


def sentences(page):
    return page.locator(".sentence").all_text_contents()


def shapes(page, name):
    """How many outlines a layer of the first board has."""
    return page.locator(f".board .{name}").first.get_attribute("d").count("M")


@pytest.mark.parametrize("page", ["eight"], indirect=True)
def test_the_counts_equal_stats(page, cli):
    page.keyboard.press("End")
    sections = page.locator(".search").all()
    assert len(sections) == 2
    for section in sections:
        result = cli("count", 8, "-b", section.locator("h2").text_content(), "--stats")
        wanted = dict(line.split(": ") for line in result.err.splitlines()[-4:])
        wanted["solutions"] = result.out.strip()
        names = section.locator("tbody th").all_text_contents()
        for column in ".now", ".total":  # the page adds up the first from the steps
            shown = section.locator(column).all_text_contents()
            assert dict(zip(names, shown, strict=True)) == wanted


def test_keys_and_buttons_step_both_ways(page):
    page.keyboard.press("ArrowRight")
    assert sentences(page) == ["Place a queen on a4."] * 2
    page.get_by_role("button", name="Step forward").click()
    assert (shapes(page, "queen"), shapes(page, "cross"), shapes(page, "cause")) == (1, 6, 1)
    page.keyboard.press("ArrowDown")
    assert sentences(page)[0] == "Failure: row 2 has no live cell left."
    assert (shapes(page, "queen"), shapes(page, "failed")) == (2, 10)  # the edges of a row
    page.keyboard.press("ArrowLeft")
    assert sentences(page)[0] == "Prune b2 and d2: the queen on c3 attacks them."
    page.get_by_role("button", name="Start").click()
    assert (shapes(page, "queen"), shapes(page, "gone")) == (0, 0)


def test_a_click_takes_the_other_search_to_where_it_gave_up(page):
    spot = page.locator(".tree").first.get_by_text("b2").first.bounding_box()
    page.mouse.click(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    assert page.locator("[data-count=nodes] .now").all_text_contents() == ["5", "2"]
    assert sentences(page) == ["Failure: row 1 has no live cell left."] * 2
    own, other = page.locator(".aside").all_text_contents()
    assert own == "" and other.endswith("it was cut off by this failure.")
    spot = page.locator(".tree").first.get_by_text("c3").first.bounding_box()
    page.mouse.click(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    assert page.locator(".aside").last.text_content().endswith("c3 was pruned here.")


def steps(page):
    return [int(each.input_value()) for each in page.locator("input").all()]


def test_both_searches_follow_from_the_end_to_the_start_and_on(page):
    page.keyboard.press("End")
    ends = steps(page)
    assert ends[0] != ends[1]
    for taken in range(1, max(ends) + 1):
        page.keyboard.press("ArrowLeft")
        assert steps(page) == [max(end - taken, 0) for end in ends]
    page.keyboard.press("ArrowRight")
    assert steps(page) == [1, 1]


def test_space_presses_the_focused_button_and_a_link_keeps_the_step(page):
    page.get_by_role("button", name="Next solution").click()
    assert sentences(page) == ["Solution 1."] * 2
    page.keyboard.press("Space")
    assert sentences(page) == ["Solution 2."] * 2
    assert page.locator("#play").text_content() == "Play"
    page.reload()
    assert sentences(page) == ["Solution 2."] * 2


def test_the_theme_follows_the_system_and_its_button(page):
    def paper():
        return page.evaluate("getComputedStyle(document.documentElement).backgroundColor")

    light = paper()
    page.emulate_media(color_scheme="dark")
    assert paper() != light
    page.get_by_role("button", name="theme").click()
    assert paper() == light


@pytest.mark.parametrize("page", ["many"], indirect=True)
@pytest.mark.parametrize(("width", "least"), [(360, 320), (1280, 240)])
def test_boards_stay_large(page, width, least):
    page.set_viewport_size({"width": width, "height": 720})
    for board in page.locator(".board").all():
        assert min(board.bounding_box()[side] for side in ("width", "height")) >= least * 0.9
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert width < 1280 or page.evaluate("document.documentElement.scrollHeight") == 720


@pytest.mark.parametrize("page", ["walk"], indirect=True)
def test_a_local_search_shows_what_each_move_would_leave(page):
    first, second = (
        board.locator(".left").all_text_contents() for board in page.locator(".board").all()
    )
    assert first == second and len(first) == 56
    assert sentences(page)[0].endswith(f"which leaves {min(map(int, first))}.")
    assert page.locator(".tree .restart").first.get_attribute("d")
    page.keyboard.press("End")
    assert sentences(page) == ["0 conflicts. This is a solution."] * 2


@pytest.mark.parametrize("page", ["regions"], indirect=True)
def test_regions_are_drawn_and_their_names_stay_text(page):
    assert page.locator(".board .region").count() == 4
    assert page.locator(".region-name").all_text_contents() == ["<b>", "B", "C", "D"]


def test_it_plays_to_the_end_and_stops(page):
    page.get_by_label("Speed").select_option(label="50 nodes a second")
    page.keyboard.press("Space")
    page.locator(".sentence.end").nth(1).wait_for()  # one search ends before the other
    assert sentences(page) == ["Complete: 2 solutions."] * 2
    assert page.locator("#play").text_content() == "Play"


@pytest.mark.parametrize("page", ["cut"], indirect=True)
def test_a_stopped_trace_says_so_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Zoom in").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".verdict").text_content().startswith("Incomplete")
    assert page.locator(".tree .unknown").count() > 1
    assert "in all" not in page.locator("table").text_content()
