why: The move to pathlib builds the output name with with_suffix on a name whose extension is already gone, so a page such as release-1.2.md is written to release-1.html.
base:
  pyproject.toml: |
    [project]
    name = "sitegen"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  sitegen/__init__.py: |
    """The sitegen application."""
  sitegen/build.py: |
    """Turn a folder of notes into a static site."""
    import html
    import os
    import shutil

    PAGE = "<title>{title}</title>\n{body}\n"


    def to_html(text):
        title, _, rest = text.partition("\n")
        paragraphs = [part.strip() for part in rest.split("\n\n") if part.strip()]
        body = "\n".join(f"<p>{html.escape(part)}</p>" for part in paragraphs)
        return PAGE.format(title=html.escape(title.lstrip("# ")), body=body)


    def slug(name):
        return name.lower().replace(" ", "-")


    def build(source, target):
        """Write the site and return the files made, relative to the target."""
        made = []
        for folder, _, names in os.walk(source):
            relative = os.path.relpath(folder, source)
            for name in names:
                if name.startswith("_"):
                    continue
                stem, extension = os.path.splitext(name)
                out_name = slug(stem) + ".html" if extension == ".md" else name
                out_path = os.path.normpath(os.path.join(target, relative, out_name))
                os.makedirs(os.path.dirname(out_path), exist_ok=True)
                if extension == ".md":
                    with open(os.path.join(folder, name), encoding="utf-8") as handle:
                        page = to_html(handle.read())
                    with open(out_path, "w", encoding="utf-8") as handle:
                        handle.write(page)
                else:
                    shutil.copyfile(os.path.join(folder, name), out_path)
                made.append(os.path.relpath(out_path, target).replace(os.sep, "/"))
        return sorted(made)
  tests/test_build.py: |
    import pytest

    from sitegen.build import build, to_html


    @pytest.fixture
    def site(tmp_path):
        def make(files):
            for name, text in files.items():
                path = tmp_path / "notes" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            return build(str(tmp_path / "notes"), str(tmp_path / "out"))

        return make


    def test_to_html():
        assert to_html("# Q & A\n\nOne\n\nTwo") == "<title>Q &amp; A</title>\n<p>One</p>\n<p>Two</p>\n"


    def test_page_is_rendered(site, tmp_path):
        assert site({"About Us.md": "# About\n\nHello"}) == ["about-us.html"]
        assert "<p>Hello</p>" in (tmp_path / "out" / "about-us.html").read_text()


    def test_assets_are_copied(site, tmp_path):
        assert site({"css/Main.css": "p {}"}) == ["css/Main.css"]
        assert (tmp_path / "out" / "css" / "Main.css").read_text() == "p {}"


    def test_drafts_are_skipped(site):
        assert site({"_idea.md": "# Later", "index.md": "# Home"}) == ["index.html"]
right:
  sitegen/build.py: |
    """Turn a folder of notes into a static site."""
    import html
    import shutil
    from pathlib import Path

    PAGE = "<title>{title}</title>\n{body}\n"


    def to_html(text):
        title, _, rest = text.partition("\n")
        paragraphs = [part.strip() for part in rest.split("\n\n") if part.strip()]
        body = "\n".join(f"<p>{html.escape(part)}</p>" for part in paragraphs)
        return PAGE.format(title=html.escape(title.lstrip("# ")), body=body)


    def slug(name):
        return name.lower().replace(" ", "-")


    def build(source, target):
        """Write the site and return the files made, relative to the target."""
        source, target = Path(source), Path(target)
        made = []
        for path in list(source.rglob("*")):
            if path.is_dir() or path.name.startswith("_"):
                continue
            out = target / path.relative_to(source)
            out.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".md":
                out = out.with_name(f"{slug(path.stem)}.html")
                out.write_text(to_html(path.read_text(encoding="utf-8")), encoding="utf-8")
            else:
                shutil.copyfile(path, out)
            made.append(out.relative_to(target).as_posix())
        return sorted(made)
  tests/test_build.py: |
    import pytest

    from sitegen.build import build, to_html


    @pytest.fixture
    def site(tmp_path):
        def make(files):
            for name, text in files.items():
                path = tmp_path / "notes" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            return build(str(tmp_path / "notes"), str(tmp_path / "out"))

        return make


    def test_to_html():
        assert to_html("# Q & A\n\nOne\n\nTwo") == "<title>Q &amp; A</title>\n<p>One</p>\n<p>Two</p>\n"


    def test_page_is_rendered(site, tmp_path):
        assert site({"About Us.md": "# About\n\nHello"}) == ["about-us.html"]
        assert "<p>Hello</p>" in (tmp_path / "out" / "about-us.html").read_text()


    def test_assets_are_copied(site, tmp_path):
        assert site({"css/Main.css": "p {}"}) == ["css/Main.css"]
        assert (tmp_path / "out" / "css" / "Main.css").read_text() == "p {}"


    def test_drafts_are_skipped(site):
        assert site({"_idea.md": "# Later", "index.md": "# Home"}) == ["index.html"]


    def test_nested_folders_keep_their_names(site):
        made = site({"Guides/Setup/First Steps.md": "# Go", "Guides/_old.md": "# Old", "js/app.min.js": ""})
        assert made == ["Guides/Setup/first-steps.html", "js/app.min.js"]


    def test_path_objects_and_rebuilding(site, tmp_path):
        site({"index.md": "# Home"})
        assert build(tmp_path / "notes", tmp_path / "out") == ["index.html"]
wrong:
  sitegen/build.py: |
    """Turn a folder of notes into a static site."""
    import html
    import shutil
    from pathlib import Path

    PAGE = "<title>{title}</title>\n{body}\n"


    def to_html(text):
        title, _, rest = text.partition("\n")
        paragraphs = [part.strip() for part in rest.split("\n\n") if part.strip()]
        body = "\n".join(f"<p>{html.escape(part)}</p>" for part in paragraphs)
        return PAGE.format(title=html.escape(title.lstrip("# ")), body=body)


    def slug(name):
        return name.lower().replace(" ", "-")


    def build(source, target):
        """Write the site and return the files made, relative to the target."""
        source, target = Path(source), Path(target)
        made = []
        for path in list(source.rglob("*")):
            if path.is_dir() or path.name.startswith("_"):
                continue
            out = target / path.relative_to(source)
            out.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".md":
                out = out.with_name(slug(path.stem)).with_suffix(".html")
                out.write_text(to_html(path.read_text(encoding="utf-8")), encoding="utf-8")
            else:
                shutil.copyfile(path, out)
            made.append(out.relative_to(target).as_posix())
        return sorted(made)
  tests/test_build.py: |
    import pytest

    from sitegen.build import build, to_html


    @pytest.fixture
    def site(tmp_path):
        def make(files):
            for name, text in files.items():
                path = tmp_path / "notes" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            return build(str(tmp_path / "notes"), str(tmp_path / "out"))

        return make


    def test_to_html():
        assert to_html("# Q & A\n\nOne\n\nTwo") == "<title>Q &amp; A</title>\n<p>One</p>\n<p>Two</p>\n"


    def test_page_is_rendered(site, tmp_path):
        assert site({"About Us.md": "# About\n\nHello"}) == ["about-us.html"]
        assert "<p>Hello</p>" in (tmp_path / "out" / "about-us.html").read_text()


    def test_assets_are_copied(site, tmp_path):
        assert site({"css/Main.css": "p {}"}) == ["css/Main.css"]
        assert (tmp_path / "out" / "css" / "Main.css").read_text() == "p {}"


    def test_drafts_are_skipped(site):
        assert site({"_idea.md": "# Later", "index.md": "# Home"}) == ["index.html"]


    def test_nested_folders_keep_their_names(site):
        made = site({"Guides/Setup/First Steps.md": "# Go", "Guides/_old.md": "# Old", "js/app.min.js": ""})
        assert made == ["Guides/Setup/first-steps.html", "js/app.min.js"]


    def test_path_objects_and_rebuilding(site, tmp_path):
        site({"index.md": "# Home"})
        assert build(tmp_path / "notes", tmp_path / "out") == ["index.html"]
proof: |
  from sitegen.build import build


  def test_dotted_page_names(tmp_path):
      (tmp_path / "notes").mkdir()
      for name in ("release-1.2.md", "release-1.3.md"):
          (tmp_path / "notes" / name).write_text("# Release")
      assert build(tmp_path / "notes", tmp_path / "out") == ["release-1.2.html", "release-1.3.html"]
