from playwright.sync_api import expect

from tests.support.chromium import press, serious_faults


def test_a_file_is_read_by_its_lists_mended_and_chosen_again(new_page, server, tmp_path):
    league = server.api("/leagues", {"name": "From a sheet"})["id"]
    page, file = new_page(server, "organiser"), tmp_path / "league.csv"
    file.write_text("Date,Ida,Jo,Lead\n2026-03-05,30,20,10\n2026-03-12,1O,20,10\n")
    page.goto(f"/leagues/{league}/import")

    page.get_by_label("Results file").set_input_files(file)
    page.get_by_label("What column D holds").select_option(label="Not read")
    expect(page.locator("#preview .refusal li")).to_have_count(1)
    expect(page.locator("#preview .refusal")).to_contain_text("1O is not a score")
    assert serious_faults(page) == []

    file.write_text(file.read_text().replace("1O", "100"))
    press(page, "Preview")
    expect(page.get_by_text("Choose it again.")).to_be_visible()
    page.get_by_label("Results file").set_input_files(file)
    press(page, "Import", exact=True)

    expect(page.locator(".standings")).to_contain_text("200")
    expect(page.locator(".standings")).not_to_contain_text("Lead")
