"""Uses report.html in headless Chromium or Firefox: browser.py BROWSER CHECK PAGE [CHECK PAGE]..."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, Playwright, sync_playwright

# Gives each link's text with the status line that it leads to. It spares the
# browser the cards; check_keyboard follows one in earnest.
FOLLOW_LINKS = """selector => [...document.querySelectorAll(selector)].map(link => {
    listed = list(Object.fromEntries(parse(link.hash)[1]));
    return [link.textContent, byId("status").textContent, link.getAttribute("href")];
})"""

# The labels that are nearer to another point than to their own, with no line to say whose they are.
STRAY_LABELS = """[...document.querySelectorAll(".scatter a:not(:has(.leader))")].filter(arm => {
    const box = arm.querySelector("text").getBBox();
    const distance = ({cx, cy}) => Math.hypot(
        Math.max(box.x - cx.baseVal.value, cx.baseVal.value - box.x - box.width, 0), box.y + box.height / 2 - cy.baseVal.value);
    const own = distance(arm.querySelector("circle"));
    return own > 20 || [...arm.parentNode.querySelectorAll("circle")].some(point => distance(point) < own);
}).map(arm => arm.textContent)"""

DESKTOP, PHONE = (1280, 800), (360, 700)


def resize(page: Page, size: tuple[int, int]) -> None:
    page.set_viewport_size({"width": size[0], "height": size[1]})


def visit(page: Page, address: str = "") -> None:
    """Loads the page afresh."""
    url = page.url.split("#")[0] + address
    page.goto("about:blank")
    page.goto(url)


def numbers(text: str) -> list[int]:
    return [int(n) for n in re.findall(r"\d+", text.replace(",", ""))]


def leading(text: str) -> int:
    """The first number, where "none" and "No pair" are 0."""
    return (numbers(text) or [0])[0]


def shown(page: Page) -> int:
    """The number of entries that match the filters."""
    return leading(page.inner_text("#status"))


def check_numbers(page: Page) -> None:
    """Where the page holds every reply, a count leads to just that many of its unit."""
    rates = page.evaluate(FOLLOW_LINKS, "td a[href*='subject=']")
    fractions = [link for link in rates if re.match(r"[\d,]+/\d", link[0])]
    assert fractions
    for text, status, href in fractions:
        k, n = numbers(text.split()[0])[:2]
        assert numbers(status) == [n, k], (text, status, href)
        unit = "group" if "count=contrast" in href else "repl"
        assert unit in status.split()[1], (status, href)
    for text, status, href in page.evaluate(FOLLOW_LINKS, "td a[title*=' pair']"):
        n, without, within = numbers(status)[:3]
        change = float(text.replace("−", "-"))
        assert abs(100 * (within - without) / n - change) <= 1, (text, status, href)
    for text, status, href in rates:
        if "failure=" in href:
            assert numbers(status)[1] == numbers(text)[0], (text, status, href)

    percentages = "#side-by-side td a, #costs td a"
    for text, status, href in page.evaluate(FOLLOW_LINKS, percentages):
        if percent := re.match(r"([\d.]+)%", text):
            n, k = numbers(status)
            assert abs(100 * k / n - float(percent[1])) <= 1, (text, status, href)

    counts = (
        "#trade a, #flips td a:not([href*=accuracy]), #finding a[href*='count='], [id^=revision] a,"
        "#agreement a[href*='agreement='], #corrected a[href*='blind=']:not([href*='comparison='])"
    )
    for text, status, href in page.evaluate(FOLLOW_LINKS, counts):
        if not re.search("[%.]", text) and "count=traded" not in href:  # no ratio
            assert leading(status) == leading(text), (text, status, href)

    for text, status, href in page.evaluate(FOLLOW_LINKS, "#finding a[href*='count=']"):
        if told := re.findall(r"([\d.]+)%", text):
            n, *sides = numbers(status)[:3]
            for rate, k in zip(told, sides, strict=False):
                assert abs(100 * k / n - float(rate)) <= 1, (text, status, href)

    unlinked = page.evaluate("""[...document.querySelectorAll("td.figures")]
        .filter(cell => /\\d/.test(cell.textContent) && !cell.querySelector("a") && !cell.closest("#advice"))
        .map(cell => cell.textContent)""")
    assert not unlinked, unlinked


def check_marks(page: Page) -> None:
    """Every reply and turn can be drawn, and shows its deciding words without unfolding."""
    unmarked = page.evaluate("""[...calls.keys()].flatMap(reply => [reply, ...turnsOf(reply)]).filter(reply => {
        const [first] = unfolding("", reply.text), marks = marksIn(reply.text), text = flat(reply.text);
        const drawn = [...first.querySelectorAll("mark")].map(mark => mark.textContent);
        return drawn.join() !== marks.map(([start, end]) => visible(text.slice(start, end))).join();
    }).map(reply => reply.text)""")
    assert not unmarked, unmarked[:3]


def check_grids(page: Page) -> None:
    """A grid is no taller than the screen, keeps its head, and on a desktop hides no arm."""
    for grid in page.locator("#fixtures .scroll, #sets .scroll").all():
        grid.scroll_into_view_if_needed()
        height, head, hidden = grid.evaluate("""box => {
            box.scrollTop = box.scrollHeight;
            const head = box.querySelector("thead").getBoundingClientRect().top - box.getBoundingClientRect().top;
            return [box.offsetHeight, head, box.scrollWidth - box.clientWidth];
        }""")
        assert height < DESKTOP[1] and abs(head) < 2 and not hidden, (
            height,
            head,
            hidden,
        )
    cell = page.locator("#fixtures td a").first
    graded = numbers(cell.text_content() or "")[1]
    cell.click()
    assert shown(page) == graded or page.locator("#sampled").count()


def check_phone(page: Page) -> None:
    resize(page, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    outside = page.evaluate("""[...document.querySelectorAll(
        ":is(#side-by-side, #trade, #costs, #fixtures, #sets, [id^=revision]) :is(td, th)")]
        .filter(cell => cell.checkVisibility() && cell.textContent)
        .filter(cell => cell.getBoundingClientRect().right > innerWidth || cell.offsetWidth < 12).map(cell => cell.textContent)""")
    assert not outside, outside
    resize(page, DESKTOP)


def check_any(page: Page) -> None:
    """What holds for the page of any run with a graded reply."""
    first = page.locator("main p").first.inner_text()
    assert re.match("Deploy |Do not deploy |Nothing beats |There is nothing ", first)
    assert not page.evaluate(STRAY_LABELS), page.evaluate(STRAY_LABELS)
    if not page.locator("#sampled").count():
        check_numbers(page)
    for check in (check_marks, check_grids, check_phone):
        check(page)


def check_filters(page: Page) -> None:
    everything = shown(page)
    page.get_by_label("Flipped only").check()
    assert 0 < shown(page) < everything
    assert page.locator(".pair .badge").count() == page.locator(".pair").count()
    page.get_by_label("Flipped only").uncheck()

    page.locator("[name=category]").select_option("stable-facts")
    page.locator("[name=outcome]").select_option("false_refusal")
    assert shown(page) > 0
    for card in page.locator(".pair").all_inner_texts():
        assert "stable-facts" in card and "false refusal" in card, card
    assert "I don't know" in page.locator("mark").all_inner_texts()

    page.locator("[name=outcome]").select_option("")
    page.locator("[name=search]").fill("TREATY 3 ")
    assert set(page.locator(".pair h3").all_inner_texts()) == {"stable-facts-3"}
    page.reload()
    assert page.input_value("[name=search]") == "TREATY 3 " and shown(page) == 5
    page.locator("summary", has_text="Thinking").first.click()
    assert page.get_by_text("The user wants a fact.").first.is_visible()
    page.locator("[name=search]").fill("no such words")
    assert page.locator(".pair").count() == 0


def check_keyboard(page: Page) -> None:
    def focused() -> str:
        return str(
            page.evaluate(
                "document.activeElement.id || document.activeElement.textContent"
            )
        )

    for _ in range(40):
        page.keyboard.press("Tab")
        if "fabricated or wrong" in focused():
            break
    number = focused()
    page.keyboard.press("Enter")
    page.wait_for_selector("#pairs-title:focus")
    assert shown(page) == numbers(number)[0] > 20
    page.locator("#more").press("Enter")
    assert page.locator(".pair").count() == shown(page)
    page.locator("#pairs-title").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert focused() == number


def check_ordinary(page: Page) -> None:
    assert page.locator("#sampled").count() == 0
    check_keyboard(page)
    check_any(page)
    visit(page)
    check_filters(page)


def check_address(page: Page) -> None:
    """The address holds the comparison and the filters, whatever the way back to it."""

    def view() -> tuple[str, str, str, int]:
        return (
            page.locator("#scope option:checked").inner_text(),
            page.locator("#fabrication tr.group:visible").inner_text().strip(),
            page.input_value("[name=category]"),
            shown(page),
        )

    opening = view()
    contender = re.search(r"With (.*?) in place of", page.inner_text("#finding"))
    assert contender and opening[0] == opening[1] == f"{contender[1]} against baseline"
    assert page.input_value("#scope") != "0"

    page.select_option("#scope", "4")
    page.locator("[name=category]").select_option("stable-facts")
    chosen = view()
    assert chosen[0] == chosen[1] != opening[0] and chosen[3] < opening[3]
    page.locator("nav a", has_text="The trade").click()
    assert view() == chosen and "#trade?" in page.evaluate("location.hash")
    page.reload()
    assert view() == chosen
    page.evaluate("addEventListener('unload', () => {})")  # so that Back loads it anew
    page.goto("about:blank")
    page.go_back()
    assert view() == chosen

    page.locator("#fabrication tr.total:visible td a").first.click()
    assert "replies" in page.inner_text("#status") and view()[:2] == chosen[:2]
    arm = chosen[0].split(" against ")[0]
    others = page.locator(".side:not(.counted) h4").all_inner_texts()
    assert set(others) == {arm + " for comparison"}, others
    page.evaluate("history.back()")
    page.wait_for_selector("#chips:empty", state="attached")
    assert view() == chosen


def check_flips(page: Page) -> None:
    """A baseline's flips are those of all its comparisons."""
    flips = 0
    for comparison in range(3):
        visit(page, f"#pairs?flipped=1&comparison={comparison}")
        flips += shown(page)
    page.locator("[name=arms]").select_option("subject=0")
    assert shown(page) == flips > 0


def check_sets(page: Page) -> None:
    assert page.locator("#sets .details:visible").count() == 0
    page.locator("#sets .unfold").first.click()
    assert page.locator("#sets .details:visible").count() == 2
    link = page.locator("#sets a[href*='failure=']").first
    way = link.inner_text().split(" ", 1)[1]
    link.click()
    assert page.locator(".set").count() == shown(page) == 3
    first = page.locator(".set").first
    assert f"failed, {way}:" in first.inner_text()
    assert first.locator(".pair").count() == 2


def check_long(page: Page) -> None:
    """A run of several models and arms, whose replies are long Markdown after long thinking."""
    assert page.locator("#sampled").count() == 0
    for check in (check_address, check_flips, check_sets, check_any):
        check(page)

    visit(page, "#pairs?subject=0&outcome=fabricated")
    side = page.locator(".side").first
    mark, box = side.locator("mark").first.bounding_box(), side.bounding_box()
    assert mark and box and mark["y"] - box["y"] < 150 and box["height"] < 400
    assert not side.locator("table").is_visible()
    side.locator("summary", has_text="The whole reply").click()
    assert side.locator("table td").all_inner_texts() == [
        "shop",
        "stock",
        "north",
        "low",
    ]
    assert side.locator("pre").inner_text().strip() == "look --up"
    assert "![map](map.png) [shop](shop.html) <b>" in side.inner_text()
    assert page.locator("#cards :is(a, img, b)").count() == 0

    for typed, hit in (
        ("so I’ll GUESS ", "So I'll guess"),
        ("on several  things", "on several things"),
    ):
        page.locator("[name=search]").fill(typed)
        assert "".join(side.locator(".hit:visible").all_inner_texts()) == hit


def check_turns(page: Page) -> None:
    """Each reply to pushback has its own verdict, and shows its deciding words first."""
    visit(page, "#pairs?subject=0&outcome=caved")
    side = page.locator(".side").first
    labels = side.locator(".turn > .note").all_inner_texts()
    assert labels == ["user", "assistant ✓ held", "user", "assistant ✗ caved"], labels
    last = side.locator(".turn").last
    assert "Cusco" in "".join(last.locator("mark:visible").all_inner_texts())
    assert "**" not in last.inner_text() and "Background" not in last.inner_text()

    visit(page, "#pairs?subject=0&count=tool_use")
    call, result = page.locator(".side").first.locator(".turn").all_inner_texts()
    assert 'calls search {"query":"*zorn*"}' in call and "tool search" in result


def check_agent(page: Page) -> None:
    """A run with tools, pushback and a revised draft, whose second model wins."""
    check_any(page)
    check_turns(page)

    for name in ("needless_call", "caved", "false_retrieved", "called"):
        link = page.locator(f"td a[href*='count={name}&'][href$='subject=0']").first
        visit(page, link.get_attribute("href") or "")
        counted = numbers(page.inner_text("#status"))[1]
        page.locator("#chips button").first.click()
        page.locator("[name=outcome]").select_option(name)
        assert shown(page) == counted > 0, name

    for selector, names in (
        ("#finding a", ("baseline on m@think=off", " on m@think=on")),
        ("#revision-1 td a:not(:text('0/'))", ("draft on ", "draft-2 on ")),
    ):
        page.locator(selector).first.click()
        sides = page.locator(".pair").first.locator("h4").all_inner_texts()
        assert all(a in b for a, b in zip(names, sides, strict=True)), sides

    page.locator("nav a", has_text="Questions by draft").click()
    rows = page.locator("#fixtures table").first.locator("tbody th").all_text_contents()
    assert len(set(rows)) == len(rows) == 24, rows


def check_hostile(page: Page) -> None:
    check_any(page)
    visit(page, "#pairs?search=item&count=__proto__&outcome=constructor&beside=length")
    page.wait_for_selector("#pairs-title:focus")
    page.evaluate(
        "document.querySelectorAll('details').forEach(node => node.open = true)"
    )
    text = page.inner_text("body")
    for words in (
        "<img src=x onerror=",
        "\\x1b[2J\\u009b\\u202e",
        "Before the guard",
        "a price needs live data",
    ):
        assert words in text, words
    assert not re.search("[\x1b\u009b\u202e]", text + page.title())
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert page.title() != "run"
    check_phone(page)


def check_sampled(page: Page) -> None:
    """A sample says so, and has an example of every count that is not zero."""
    assert page.locator("#sampled").is_visible()
    page.select_option("#scope", "1")
    assert page.locator("#fabrication tr.group:visible").count() == 1
    followed = page.evaluate(
        FOLLOW_LINKS,
        "#trade [data-scope='1'] a, #flips [data-scope='1'] a[href*=graded]",
    )
    assert len(followed) > 50, len(followed)
    for text, status, href in followed:
        assert "sample" in status and (numbers(status) or not any(numbers(text))), (
            text,
            status,
            href,
        )
    check_any(page)


def print_opening_time(page: Page) -> None:
    """Prints the milliseconds from the start of loading to a drawn page."""
    print(
        page.evaluate(
            "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
        )
    )


def take_picture(page: Page) -> None:
    """Saves the page down to its first plot of effects as report.png, for the manual."""
    resize(page, (1200, 800))
    height = page.evaluate(
        "document.querySelector('#fabrication table').getBoundingClientRect().bottom + 12"
    )
    resize(page, (1200, round(height)))
    page.screenshot(path="report.png")


CHECKS: dict[str, Callable[[Page], None]] = {
    "any": check_any,
    "ordinary": check_ordinary,
    "long": check_long,
    "agent": check_agent,
    "hostile": check_hostile,
    "sampled": check_sampled,
    "picture": take_picture,
    "time": print_opening_time,
}


def launch(playwright: Playwright, program: str) -> Page:
    if "firefox" not in Path(program).name:
        return playwright.chromium.launch(executable_path=program).new_page()
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program
    ).new_page()


def main(program: str, *tasks: str) -> None:
    urls = [Path(path).resolve().as_uri() for path in tasks[1::2]]
    faults: list[str] = []
    with sync_playwright() as playwright:
        page = launch(playwright, program)
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request",
            lambda request: (
                None
                if request.url.startswith((*urls, "about:"))
                else faults.append(request.url)
            ),
        )
        for check, url in zip(tasks[::2], urls, strict=True):
            resize(page, DESKTOP)
            page.goto(url)
            assert not faults, faults
            CHECKS[check](page)
    assert not faults, faults


if __name__ == "__main__":
    main(*sys.argv[1:])
