"""Using a page in Chromium, and checking its accessibility."""

from axe_playwright_python.sync_playwright import Axe

PHONE, DESKTOP = {"width": 360, "height": 720}, {"width": 1280, "height": 800}


def press(page, name, **options):
    _reached(page, "button", name, **options).click()


def follow(page, name):
    _reached(page, "link", name).click()


def _reached(page, role, name, **options):
    """Opens the menu that it is in, as a reader would."""
    shown = page.get_by_role(role, name=name, **options)
    folded = page.get_by_role(role, name=name, include_hidden=True, **options)
    menu = page.locator(".menu:not([open])").filter(has=folded)
    shown.or_(menu).first.wait_for()
    if not shown.count():
        menu.first.locator("summary").click()
    return shown.first


def tick(page, name):
    page.locator("label.chip:visible").filter(has_text=name).first.click()


def serious_faults(page):
    """What an accessibility check finds, and whether the page is wider than the screen."""
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    return [(v["id"], v["nodes"][0]["html"][:150]) for v in serious] + too_wide(page)


def too_wide(page):
    return ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
