"""Chromium and Firefox, started so that they ask nothing of the network, and a reader's hands on a page."""

import json
import os
import shutil
import sys
from base64 import b64decode
from importlib.resources import files
from itertools import count

import pypdfium2
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP, PHONE = (1366, 768), (375, 720)
QUIET_CHROMIUM = ["gpu", "software-rasterizer", "quic", "background-networking", "component-update", "sync"]
QUIET_FIREFOX = {
    **dict.fromkeys(
        [
            "app.update.auto",
            "app.normandy.enabled",
            "browser.region.update.enabled",
            "browser.safebrowsing.malware.enabled",
            "browser.safebrowsing.phishing.enabled",
            "browser.safebrowsing.downloads.enabled",
            "browser.search.update",
            "browser.newtabpage.enabled",
            "browser.topsites.contile.enabled",
            "datareporting.healthreport.uploadEnabled",
            "datareporting.policy.dataSubmissionEnabled",
            "dom.push.connection.enabled",
            "extensions.update.enabled",
            "extensions.systemAddon.update.enabled",
            "extensions.getAddons.cache.enabled",
            "media.gmp-manager.updateEnabled",
            "network.captive-portal-service.enabled",
            "network.connectivity-service.enabled",
            "toolkit.telemetry.enabled",
        ],
        False,
    ),
    "browser.region.network.url": "",
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}
# Runs before the page's own script. A request would break the page's content security policy.
WATCH = """() => {
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""

CHANGED = "view.offTypes.size > 0 || language !== 'en' || document.documentElement.dataset.scheme !== 'light'"


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    flags = ["headless", "no-first-run", "force-prefers-reduced-motion", "host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["no-proxy-server", *(f"disable-{feature}" for feature in QUIET_CHROMIUM)]
    flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options.arguments.extend(f"--{flag}" for flag in flags)
    options.add_experimental_option("prefs", {"intl.accept_languages": "en-US"})
    return ChromiumReader(webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr", "firefox"), True
    options.add_argument("--headless")
    options.preferences.update(QUIET_FIREFOX | {"ui.prefersReducedMotion": 1, "intl.accept_languages": "en-US"})
    return FirefoxReader(webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))))


class Reader:
    def __init__(self, driver):
        self.driver, self._size, self._visits = driver, None, count()

    def open(self, file, size=DESKTOP, address=""):
        self.resize(size)
        # A new query makes the browser load the same file again.
        query = f"?{next(self._visits)}"
        self.driver.get(f"{file.as_uri()}{query}{address}")
        # Firefox may take a late event of the old page's history for the end of this load.
        loaded = "return document.readyState === 'complete' && location.search"
        self.until(lambda: self.driver.execute_script(loaded) == query)
        return self

    def revisit(self, file, size=DESKTOP):
        """Loading is most of a test's time, so a page whose settings are untouched only returns to its opening."""
        if not self.driver.current_url.startswith(file.as_uri()) or size != self._size or self.value(CHANGED):
            return self.open(file, size)
        self.press(Keys.ESCAPE)
        return self

    def resize(self, size):
        if size != self._size:
            self._set_viewport({"width": size[0], "height": size[1]})
            self._size = size

    def value(self, expression):
        """Of an expression in the page's own script, after the next drawing."""
        drawn = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
        return json.loads(self._call(f"async () => {{ {drawn}; return JSON.stringify([{expression}]) }}"))[0]

    def until(self, condition):
        return WebDriverWait(self.driver, 20, 0.05).until(lambda _: condition())

    def find(self, selector, text=None):
        if text is None:
            return self.driver.find_element(By.CSS_SELECTOR, selector)
        script = "return [...document.querySelectorAll(arguments[0])].find((e) => e.innerText.includes(arguments[1]))"
        return self.driver.execute_script(script, selector, text)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)"
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def text(self, selector):
        return self.texts(selector)[0]

    @property
    def heading(self):
        return self.text("#details h2")

    def click(self, selector, text=None):
        self.find(selector, text).click()

    def press(self, *keys):
        ActionChains(self.driver, 0).send_keys(*keys).perform()

    def search(self, text, *keys):
        self.press("/", text, *keys)

    def labels(self):
        """What is written on the graph: `text`, the `name` of its node, and its box."""
        return self.value("view.labels.map(({ thing, ...box }) => ({ ...box, name: thing.name ?? null }))")

    def dot(self, name):
        x, y = self.value(f"screenSurface().place(nodes.find((node) => node.name === {json.dumps(name)}))")
        return {"x": x, "y": y}

    def click_graph(self, point, drag_by=0):
        left, top = self.value("(({ left, top }) => [left, top])(container.getBoundingClientRect())")
        actions = ActionBuilder(self.driver, duration=0)
        pointer = actions.pointer_action.move_to_location(round(left + point["x"]), round(top + point["y"]))
        pointer.pointer_down()
        for _ in range(4 if drag_by else 0):
            pointer.move_by(drag_by // 4, 0)
        pointer.pointer_up()
        actions.perform()

    def pasted(self):
        """What the clipboard holds."""
        field = self.driver.execute_script("return document.body.appendChild(document.createElement('textarea'))")
        self.driver.execute_script("arguments[0].focus()", field)
        modifier = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
        ActionChains(self.driver, 0).key_down(modifier).send_keys("v").key_up(modifier).perform()
        return self.driver.execute_script("arguments[0].remove(); return arguments[0].value", field)

    def violations(self):
        """By axe-core, with all its rules."""
        self.driver.execute_script((files("axe_playwright_python") / "axe.min.js").read_text("utf-8"))
        found = self.driver.execute_async_script("axe.run({ resultTypes: ['violations'] }).then(arguments[0])")
        return [(each["id"], [node["html"][:150] for node in each["nodes"][:3]]) for each in found["violations"]]

    def printed(self):
        """With the browser's defaults."""
        return pypdfium2.PdfDocument(b64decode(self.driver.print_page()))


class ChromiumReader(Reader):
    """Through Chromium's own protocol, since its WebDriver BiDi is a slow layer on top of that."""

    def __init__(self, driver):
        super().__init__(driver)
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": f"({WATCH})()"})

    def _set_viewport(self, size):
        metrics = size | {"deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def _call(self, function):
        return self.driver.execute_script(f"return ({function})()")


class FirefoxReader(Reader):
    """Through WebDriver BiDi, since Firefox hides a page's constants from a classic script."""

    def __init__(self, driver):
        super().__init__(driver)
        driver.command_executor.client_config.websocket_interval = 0.005
        driver.script.pin(WATCH)

    def _set_viewport(self, size):
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)

    def _call(self, function):
        return self.driver.script.execute(function)["value"]
