"""The page of `clsweep report`, opened in headless Chromium."""

import pytest
from invented import CPU, GPU, HOSTILE, generate, make_hostile
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    # Chromium's sandbox does not start as root. No host name resolves, so the page has to work offline.
    for word in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(word)
    options.add_argument("--window-size=1280,1000")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as driver:
        yield driver


def open_report(browser, clsweep):
    clsweep("report", "-o", "site")
    browser.get((clsweep.folder / "site/index.html").as_uri())
    assert browser.get_log("browser") == []
    widths = browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert widths and all(widths), "a chart did not load"


def test_page_shows_everything_and_sorts(browser, clsweep):
    generate(clsweep.db, "--runs", 3)
    open_report(browser, clsweep)
    headings = [heading.text for heading in browser.find_elements(By.TAG_NAME, "h2")]
    assert headings == ["Summary", "stream", "peak", "unroll", "linalg", "memory", "Failures", "Provenance"]
    assert "memory gives 42 GB/s" in browser.find_element(By.TAG_NAME, "dl").text

    peak = browser.find_element(By.XPATH, "//h2[.='peak']/following::table")

    def sorted_by(title):
        peak.find_element(By.XPATH, f".//button[.='{title}']").click()
        rows = peak.find_elements(By.CSS_SELECTOR, "tbody tr")
        return [[cell.text for cell in row.find_elements(By.TAG_NAME, "td")] for row in rows]

    rising, falling = sorted_by("Best"), sorted_by("Best")
    rates = [float(row[3].split()[0]) for row in rising[:-1]]
    assert rates == sorted(rates)
    assert falling[0][2] == GPU
    assert rising[-1][3] == falling[-1][3] == "skipped"
    assert sorted_by("Device")[0][2] == CPU


def test_page_fits_a_phone(browser, clsweep):
    generate(clsweep.db, "--benchmarks", 2)
    browser.set_window_size(500, 800)
    open_report(browser, clsweep)
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_hostile_names_stay_text(browser, clsweep):
    make_hostile(generate(clsweep.db, "--benchmarks", 2))
    open_report(browser, clsweep)
    assert browser.title == "OpenCL benchmark results"
    assert not browser.find_elements(By.CSS_SELECTOR, "b, td img, dd script")
    text = browser.find_element(By.TAG_NAME, "body").text
    for name in [*HOSTILE, "<script>document.title='ran'</script>", "<img src=x"]:
        assert name.replace("\n", " ") in text
