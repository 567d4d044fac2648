why: Slicing is replaced with rstrip(".md"), which strips characters rather than a suffix, so download.md is published at /downloa/.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  pages/urls.py: |
    """Map Markdown sources to the addresses they are published at."""


    def is_page(path):
        return path.endswith(".md") and not path.split("/")[-1].startswith("_")


    def url_for(path):
        if not is_page(path):
            raise ValueError(f"not a page: {path}")
        stem = path[: len(path) - len(".md")]
        parts = stem.lower().split("/")
        if parts[-1] == "index":
            parts.pop()
        return "/" + "".join(f"{part}/" for part in parts)


    def sitemap(paths):
        urls = {url_for(path) for path in paths if is_page(path)}
        return sorted(urls)
  tests/test_urls.py: |
    import pytest

    from pages.urls import sitemap, url_for


    @pytest.mark.parametrize(
        "path, url",
        [("index.md", "/"), ("About.md", "/about/"), ("guide/index.md", "/guide/"), ("guide/setup.md", "/guide/setup/")],
    )
    def test_url_for(path, url):
        assert url_for(path) == url


    def test_sitemap_skips_other_files():
        assert sitemap(["news.md", "_draft.md", "logo.png"]) == ["/news/"]
  pages/__init__.py: ''
right:
  pages/urls.py: |
    """Map Markdown sources to the addresses they are published at."""


    def is_page(path):
        return path.endswith(".md") and not path.split("/")[-1].startswith("_")


    def url_for(path):
        if not is_page(path):
            raise ValueError(f"not a page: {path}")
        stem = path.removesuffix(".md").replace(" ", "-")
        parts = stem.lower().split("/")
        if parts[-1] == "index":
            parts.pop()
        return "/" + "".join(f"{part}/" for part in parts)


    def sitemap(paths):
        urls = {url_for(path) for path in paths if is_page(path)}
        return sorted(urls)
  tests/test_urls.py: |
    import pytest

    from pages.urls import sitemap, url_for


    @pytest.mark.parametrize(
        "path, url",
        [("index.md", "/"), ("About.md", "/about/"), ("guide/index.md", "/guide/"), ("guide/setup.md", "/guide/setup/")],
    )
    def test_url_for(path, url):
        assert url_for(path) == url


    def test_sitemap_skips_other_files():
        assert sitemap(["news.md", "_draft.md", "logo.png"]) == ["/news/"]


    def test_spaces_become_hyphens():
        assert url_for("User guide/First steps.md") == "/user-guide/first-steps/"


    def test_only_the_extension_is_removed():
        assert url_for("notes.md.md") == "/notes.md/"
wrong:
  pages/urls.py: |
    """Map Markdown sources to the addresses they are published at."""


    def is_page(path):
        return path.endswith(".md") and not path.split("/")[-1].startswith("_")


    def url_for(path):
        if not is_page(path):
            raise ValueError(f"not a page: {path}")
        stem = path.rstrip(".md").replace(" ", "-")
        parts = stem.lower().split("/")
        if parts[-1] == "index":
            parts.pop()
        return "/" + "".join(f"{part}/" for part in parts)


    def sitemap(paths):
        urls = {url_for(path) for path in paths if is_page(path)}
        return sorted(urls)
  tests/test_urls.py: |
    import pytest

    from pages.urls import sitemap, url_for


    @pytest.mark.parametrize(
        "path, url",
        [("index.md", "/"), ("About.md", "/about/"), ("guide/index.md", "/guide/"), ("guide/setup.md", "/guide/setup/")],
    )
    def test_url_for(path, url):
        assert url_for(path) == url


    def test_sitemap_skips_other_files():
        assert sitemap(["news.md", "_draft.md", "logo.png"]) == ["/news/"]


    def test_spaces_become_hyphens():
        assert url_for("User guide/First steps.md") == "/user-guide/first-steps/"
proof: |
  from pages.urls import url_for


  def test_name_ending_in_d():
      assert url_for("download.md") == "/download/"
