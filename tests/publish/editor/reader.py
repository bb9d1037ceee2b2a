"""What a reader does with an exercise in the page."""

from dataclasses import dataclass

from playwright.sync_api import Page, expect

RESIDUALS = "def residuals(X, y, theta):\n    return X @ theta - y"
COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
COST_BY_RESIDUALS = "def cost(X, y, theta):\n    return np.mean(residuals(X, y, theta) ** 2) / 2"


@dataclass(frozen=True)
class Box:
    page: Page
    name: str

    @property
    def whole(self):
        return self.page.get_by_role("group", name=f"Exercise {self.name}", exact=True)

    @property
    def editor(self):
        return self.whole.get_by_role("textbox", name=f"Your code for {self.name}")

    @property
    def status(self):
        return self.whole.get_by_role("status")

    def button(self, label):
        return self.whole.get_by_role("button", name=label)

    def write(self, code):
        self.editor.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def check(self, code):
        self.write(code)
        self.button("Check").click()

    def solve(self, code):
        self.check(code)
        expect(self.status).to_contain_text(f"✓ {self.name}")
