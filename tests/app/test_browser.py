"""The whole journey in headless Chromium."""

import csv
import io

from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_from_a_canvas_export_to_grades_back(browser_page, audit, export):
    page = browser_page
    page.goto("/")
    audit(page)
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose files").click()
    chooser.value.set_files(upload(*export("canvas_classic.csv")))
    page.wait_for_url("**/imports/1")
    page.get_by_text("Solution and marks").first.click()
    page.fill("[name=rubric-0]", "not a rubric")
    page.get_by_role("button", name="Mark the class").click()
    expect(page.get_by_role("alert")).to_contain_text("The rubric, line 1")
    audit(page)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("link", name="Your data").click(no_wait_after=True)
    page.fill("[name=rubric-0]", "")
    page.fill("[name=solution-0]", "3x + 12 = 27 [1]\nx = 5 [1]")
    for other in page.get_by_label("Leave out").all()[1:]:
        other.check()
    page.get_by_role("button", name="Mark the class").click()
    expect(page.locator(".lesson")).to_contain_text("Multiplies only the first term")
    audit(page)

    page.locator("#map a.taught").click()
    page.wait_for_url("**/review/*")
    for key in ("2", "Shift+1", "n"):
        page.keyboard.press(key)
    page.keyboard.type("Works right to left")
    audit(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("wrong · line 2 · Works right to left · 1 rubric item")
    page.wait_for_load_state()
    for key in ("r", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("right · Sound work")
    page.wait_for_load_state()
    page.keyboard.press("z")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    page.wait_for_load_state()
    page.keyboard.press("j")
    expect(page.locator(".work")).to_contain_text("Group 3 of 3")

    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.locator("form", has_text="Canvas").first).to_contain_text("still in review")
    audit(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the file").click()
    scores = {row[1]: row[-1] for row in csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))}
    assert (scores["101"], scores["102"], scores.get("103")) == ("2", "1", None)
    page.locator("[name=file]").first.set_input_files(upload(*export("canvas_gradebook.csv")))
    page.get_by_label("from your gradebook").select_option("Fractions (5502)")
    expect(page.locator("form", has_text="Canvas").first).to_contain_text(
        "for the Canvas assignment 'Fractions (5502)'"
    )

    for address in ("/assignments/1/slips", "/assignments/1/history", "/students/2", "/learn", "/classes/1"):
        page.goto(address)
        audit(page)
    page.get_by_text("Delete this class…").click()
    page.get_by_role("button", name="for good").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("See what to reteach")


def test_a_dropped_file_of_an_unknown_layout_and_then_a_photo(browser_page, audit):
    page = browser_page
    page.goto("/")
    dropped = page.evaluate_handle(
        "text => { const sent = new DataTransfer(); sent.items.add(new File([text], 'odd.csv')); return sent }",
        "wer,was,wie\nStudent 01,Work out 2 + 2,5\n",
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    page.get_by_label("wie").select_option("answer")
    audit(page)
    page.get_by_role("button", name="Read it this way").click()
    expect(page.locator(".notice").first).to_contain_text("1 response")

    page.goto("/")
    Image.new("RGB", (300, 400), "white").save(photo := io.BytesIO(), "JPEG")
    page.set_input_files("#files", upload("Student 01.jpg", photo.getvalue()))
    page.wait_for_url("**/scans")
    page.get_by_role("button", name="Add a question").click()
    expect(page.locator(".asking:visible")).to_have_count(2)
    audit(page)
