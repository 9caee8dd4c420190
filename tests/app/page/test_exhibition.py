from playwright.sync_api import expect

from cubebot.support import config_folder


def test_an_exhibition_fills_the_page_until_it_is_stopped(serve, visit, pauses):
    page = visit(serve(camera="sim"))
    page.get_by_role("link", name="Robot").click()
    page.get_by_role("button", name="Exhibit").click()
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator("#solved-today")).to_have_text("0")

    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#solved-today")).to_have_text("1")
    seconds = float((config_folder() / "exhibition.csv").read_text().splitlines()[1].split(",")[2])
    expect(page.locator("#best-today")).to_have_text(page.locator("#robot-title").inner_text())
    assert abs(float(page.locator("#robot-title").inner_text().removesuffix(" s")) - seconds) < 0.006

    page.reload()
    expect(page.locator("#exhibition-prompt")).to_contain_text("Scramble the cube")
    page.keyboard.press("Enter")
    expect(page.locator("#solved-today")).to_have_text("2")

    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#robot-title")).to_have_text("The exhibition has ended")
    expect(page.locator("nav")).to_be_visible()
