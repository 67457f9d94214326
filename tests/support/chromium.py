"""Using a page in Chromium, and checking its accessibility."""

from axe_playwright_python.sync_playwright import Axe

PHONE, DESKTOP = {"width": 360, "height": 720}, {"width": 1280, "height": 800}


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def tick(page, name):
    page.locator("label.chip:visible").filter(has_text=name).first.click()


def serious_faults(page):
    """What an accessibility check finds, and whether the page is wider than the screen."""
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    return [(v["id"], v["nodes"][0]["html"][:150]) for v in serious] + too_wide(page)


def too_wide(page):
    return ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
