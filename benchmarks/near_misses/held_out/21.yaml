request: Support [[Page|label]] links that show a label in place of the page name.
why: The new label group is greedy, so a labelled link swallows everything up to the last link on the same line.
base:
  pyproject.toml: |
    [project]
    name = "wiki"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  wiki/__init__.py: |
    """Page rendering for a team wiki."""
  wiki/markup.py: |
    import html
    import re

    LINK = re.compile(r"\[\[([^\]]+)\]\]")


    def slug(title):
        return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


    def linked_pages(text):
        return [slug(match.group(1)) for match in LINK.finditer(text)]


    def render_line(line):
        parts, position = [], 0
        for match in LINK.finditer(line):
            parts.append(html.escape(line[position:match.start()]))
            label = match.group(1)
            parts.append(f'<a href="/{slug(match.group(1))}">{html.escape(label)}</a>')
            position = match.end()
        return "".join(parts) + html.escape(line[position:])
  wiki/site.py: |
    from .markup import linked_pages, render_line, slug


    class Site:
        def __init__(self):
            self.pages = {}

        def save(self, title, text):
            self.pages[slug(title)] = text

        def render(self, name):
            lines = self.pages[name].splitlines()
            return "\n".join(f"<p>{render_line(line)}</p>" for line in lines if line.strip())

        def backlinks(self, name):
            return sorted(page for page, text in self.pages.items() if name in linked_pages(text))

        def wanted(self):
            linked = {name for text in self.pages.values() for name in linked_pages(text)}
            return sorted(linked - set(self.pages))
  tests/test_wiki.py: |
    import pytest

    from wiki.markup import linked_pages, render_line
    from wiki.site import Site


    @pytest.mark.parametrize(
        "line, expected",
        [
            ("a < b", "a &lt; b"),
            ("See [[On Call]].", 'See <a href="/on-call">On Call</a>.'),
            ("[[A]] or [[B]]", '<a href="/a">A</a> or <a href="/b">B</a>'),
        ],
    )
    def test_render_line(line, expected):
        assert render_line(line) == expected


    def test_linked_pages():
        assert linked_pages("[[On Call]]\n[[Q&A]]") == ["on-call", "q-a"]


    def test_site():
        site = Site()
        site.save("Home", "[[Rota]] [[Budget]]")
        site.save("Rota", "One\n\nTwo")
        assert site.render("rota") == "<p>One</p>\n<p>Two</p>"
        assert site.backlinks("rota") == ["home"]
        assert site.wanted() == ["budget"]
right:
  tests/test_wiki.py: |
    import pytest

    from wiki.markup import linked_pages, render_line
    from wiki.site import Site


    @pytest.mark.parametrize(
        "line, expected",
        [
            ("a < b", "a &lt; b"),
            ("See [[On Call]].", 'See <a href="/on-call">On Call</a>.'),
            ("[[A]] or [[B]]", '<a href="/a">A</a> or <a href="/b">B</a>'),
        ],
    )
    def test_render_line(line, expected):
        assert render_line(line) == expected


    def test_linked_pages():
        assert linked_pages("[[On Call]]\n[[Q&A]]") == ["on-call", "q-a"]


    def test_site():
        site = Site()
        site.save("Home", "[[Rota]] [[Budget]]")
        site.save("Rota", "One\n\nTwo")
        assert site.render("rota") == "<p>One</p>\n<p>Two</p>"
        assert site.backlinks("rota") == ["home"]
        assert site.wanted() == ["budget"]


    def test_labelled_link():
        assert render_line("See [[On Call|the rota]].") == 'See <a href="/on-call">the rota</a>.'


    def test_label_is_not_part_of_the_target():
        assert linked_pages("[[On Call|the rota]]") == ["on-call"]
  wiki/markup.py: |
    import html
    import re

    LINK = re.compile(r"\[\[([^\]|]+)(?:\|([^\]]*))?\]\]")


    def slug(title):
        return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


    def linked_pages(text):
        return [slug(match.group(1)) for match in LINK.finditer(text)]


    def render_line(line):
        parts, position = [], 0
        for match in LINK.finditer(line):
            parts.append(html.escape(line[position:match.start()]))
            label = match.group(2) or match.group(1)
            parts.append(f'<a href="/{slug(match.group(1))}">{html.escape(label)}</a>')
            position = match.end()
        return "".join(parts) + html.escape(line[position:])
wrong:
  tests/test_wiki.py: |
    import pytest

    from wiki.markup import linked_pages, render_line
    from wiki.site import Site


    @pytest.mark.parametrize(
        "line, expected",
        [
            ("a < b", "a &lt; b"),
            ("See [[On Call]].", 'See <a href="/on-call">On Call</a>.'),
            ("[[A]] or [[B]]", '<a href="/a">A</a> or <a href="/b">B</a>'),
        ],
    )
    def test_render_line(line, expected):
        assert render_line(line) == expected


    def test_linked_pages():
        assert linked_pages("[[On Call]]\n[[Q&A]]") == ["on-call", "q-a"]


    def test_site():
        site = Site()
        site.save("Home", "[[Rota]] [[Budget]]")
        site.save("Rota", "One\n\nTwo")
        assert site.render("rota") == "<p>One</p>\n<p>Two</p>"
        assert site.backlinks("rota") == ["home"]
        assert site.wanted() == ["budget"]


    def test_labelled_link():
        assert render_line("See [[On Call|the rota]].") == 'See <a href="/on-call">the rota</a>.'


    def test_label_is_not_part_of_the_target():
        assert linked_pages("[[On Call|the rota]]") == ["on-call"]
  wiki/markup.py: |
    import html
    import re

    LINK = re.compile(r"\[\[([^\]|]+)(?:\|(.*))?\]\]")


    def slug(title):
        return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


    def linked_pages(text):
        return [slug(match.group(1)) for match in LINK.finditer(text)]


    def render_line(line):
        parts, position = [], 0
        for match in LINK.finditer(line):
            parts.append(html.escape(line[position:match.start()]))
            label = match.group(2) or match.group(1)
            parts.append(f'<a href="/{slug(match.group(1))}">{html.escape(label)}</a>')
            position = match.end()
        return "".join(parts) + html.escape(line[position:])
