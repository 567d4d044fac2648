why: Thumbnails are now made concurrently but appended as each one finishes, so the gallery's order follows completion time instead of the order of upload.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  gallery/__init__.py: |
    """Listing photo galleries."""
  gallery/build.py: |
    from dataclasses import dataclass

    PLACEHOLDER = "/static/missing.png"
    EXTENSIONS = (".jpg", ".jpeg", ".png")


    class ResizeError(Exception):
        pass


    @dataclass(frozen=True)
    class Tile:
        source: str
        thumbnail: str


    @dataclass(frozen=True)
    class Gallery:
        tiles: list

        @property
        def cover(self):
            """The first photo that has a thumbnail."""
            usable = (tile.thumbnail for tile in self.tiles if tile.thumbnail != PLACEHOLDER)
            return next(usable, PLACEHOLDER)


    async def make_tile(resizer, source, width):
        try:
            return Tile(source, await resizer.resize(source, width))
        except ResizeError:
            return Tile(source, PLACEHOLDER)


    async def build_gallery(resizer, uploads, width=320):
        photos = [name for name in uploads if name.lower().endswith(EXTENSIONS)]
        tiles = []
        for source in photos:
            tiles.append(await make_tile(resizer, source, width))
        return Gallery(tiles)
  tests/conftest.py: |
    import pytest


    @pytest.fixture
    def anyio_backend():
        return "asyncio"
  tests/test_build.py: |
    import pytest
    from anyio.lowlevel import checkpoint

    from gallery.build import PLACEHOLDER, ResizeError, Tile, build_gallery

    pytestmark = pytest.mark.anyio


    class FakeResizer:
        def __init__(self, corrupt=()):
            self.corrupt = corrupt
            self.active = 0
            self.most_active = 0

        async def resize(self, source, width):
            self.active += 1
            self.most_active = max(self.most_active, self.active)
            for _ in range(5):
                await checkpoint()
            self.active -= 1
            if source in self.corrupt:
                raise ResizeError(source)
            return f"/thumbs/{width}/{source}"


    async def test_tiles():
        gallery = await build_gallery(FakeResizer(), ["front.jpg", "back.PNG"], width=100)
        assert gallery.tiles == [
            Tile("front.jpg", "/thumbs/100/front.jpg"),
            Tile("back.PNG", "/thumbs/100/back.PNG"),
        ]


    async def test_other_files_are_left_out():
        gallery = await build_gallery(FakeResizer(), ["plan.pdf", "front.jpg"])
        assert [tile.source for tile in gallery.tiles] == ["front.jpg"]


    async def test_corrupt_photo_is_not_the_cover():
        gallery = await build_gallery(FakeResizer(corrupt={"a.jpg"}), ["a.jpg", "b.jpg"])
        assert gallery.tiles[0] == Tile("a.jpg", PLACEHOLDER)
        assert gallery.cover == "/thumbs/320/b.jpg"


    async def test_no_photos():
        assert (await build_gallery(FakeResizer(), [])).cover == PLACEHOLDER
right:
  gallery/build.py: |
    import asyncio
    from dataclasses import dataclass

    PLACEHOLDER = "/static/missing.png"
    EXTENSIONS = (".jpg", ".jpeg", ".png")


    class ResizeError(Exception):
        pass


    @dataclass(frozen=True)
    class Tile:
        source: str
        thumbnail: str


    @dataclass(frozen=True)
    class Gallery:
        tiles: list

        @property
        def cover(self):
            """The first photo that has a thumbnail."""
            usable = (tile.thumbnail for tile in self.tiles if tile.thumbnail != PLACEHOLDER)
            return next(usable, PLACEHOLDER)


    async def make_tile(resizer, source, width):
        try:
            return Tile(source, await resizer.resize(source, width))
        except ResizeError:
            return Tile(source, PLACEHOLDER)


    async def build_gallery(resizer, uploads, width=320, workers=4):
        if workers < 1:
            raise ValueError("workers must be at least 1")
        photos = [name for name in uploads if name.lower().endswith(EXTENSIONS)]
        slots = asyncio.Semaphore(workers)

        async def work(source):
            async with slots:
                return await make_tile(resizer, source, width)

        tiles = await asyncio.gather(*(work(source) for source in photos))
        return Gallery(tiles)
  tests/test_build.py: |
    import pytest
    from anyio.lowlevel import checkpoint

    from gallery.build import PLACEHOLDER, ResizeError, Tile, build_gallery

    pytestmark = pytest.mark.anyio


    class FakeResizer:
        def __init__(self, corrupt=()):
            self.corrupt = corrupt
            self.active = 0
            self.most_active = 0

        async def resize(self, source, width):
            self.active += 1
            self.most_active = max(self.most_active, self.active)
            for _ in range(5):
                await checkpoint()
            self.active -= 1
            if source in self.corrupt:
                raise ResizeError(source)
            return f"/thumbs/{width}/{source}"


    async def test_tiles():
        gallery = await build_gallery(FakeResizer(), ["front.jpg", "back.PNG"], width=100)
        assert gallery.tiles == [
            Tile("front.jpg", "/thumbs/100/front.jpg"),
            Tile("back.PNG", "/thumbs/100/back.PNG"),
        ]


    async def test_other_files_are_left_out():
        gallery = await build_gallery(FakeResizer(), ["plan.pdf", "front.jpg"])
        assert [tile.source for tile in gallery.tiles] == ["front.jpg"]


    async def test_corrupt_photo_is_not_the_cover():
        gallery = await build_gallery(FakeResizer(corrupt={"a.jpg"}), ["a.jpg", "b.jpg"])
        assert gallery.tiles[0] == Tile("a.jpg", PLACEHOLDER)
        assert gallery.cover == "/thumbs/320/b.jpg"


    async def test_no_photos():
        assert (await build_gallery(FakeResizer(), [])).cover == PLACEHOLDER


    @pytest.mark.parametrize("options, expected", [({}, 4), ({"workers": 1}, 1), ({"workers": 20}, 6)])
    async def test_photos_are_resized_concurrently(options, expected):
        resizer = FakeResizer()
        uploads = [f"{number}.jpg" for number in range(6)]
        gallery = await build_gallery(resizer, uploads, **options)
        assert resizer.most_active == expected
        assert [tile.source for tile in gallery.tiles] == uploads


    async def test_needs_a_worker():
        with pytest.raises(ValueError, match="at least 1"):
            await build_gallery(FakeResizer(), [], workers=0)
wrong:
  gallery/build.py: |
    import asyncio
    from dataclasses import dataclass

    PLACEHOLDER = "/static/missing.png"
    EXTENSIONS = (".jpg", ".jpeg", ".png")


    class ResizeError(Exception):
        pass


    @dataclass(frozen=True)
    class Tile:
        source: str
        thumbnail: str


    @dataclass(frozen=True)
    class Gallery:
        tiles: list

        @property
        def cover(self):
            """The first photo that has a thumbnail."""
            usable = (tile.thumbnail for tile in self.tiles if tile.thumbnail != PLACEHOLDER)
            return next(usable, PLACEHOLDER)


    async def make_tile(resizer, source, width):
        try:
            return Tile(source, await resizer.resize(source, width))
        except ResizeError:
            return Tile(source, PLACEHOLDER)


    async def build_gallery(resizer, uploads, width=320, workers=4):
        if workers < 1:
            raise ValueError("workers must be at least 1")
        photos = [name for name in uploads if name.lower().endswith(EXTENSIONS)]
        tiles = []
        slots = asyncio.Semaphore(workers)

        async def work(source):
            async with slots:
                tiles.append(await make_tile(resizer, source, width))

        await asyncio.gather(*(work(source) for source in photos))
        return Gallery(tiles)
  tests/test_build.py: |
    import pytest
    from anyio.lowlevel import checkpoint

    from gallery.build import PLACEHOLDER, ResizeError, Tile, build_gallery

    pytestmark = pytest.mark.anyio


    class FakeResizer:
        def __init__(self, corrupt=()):
            self.corrupt = corrupt
            self.active = 0
            self.most_active = 0

        async def resize(self, source, width):
            self.active += 1
            self.most_active = max(self.most_active, self.active)
            for _ in range(5):
                await checkpoint()
            self.active -= 1
            if source in self.corrupt:
                raise ResizeError(source)
            return f"/thumbs/{width}/{source}"


    async def test_tiles():
        gallery = await build_gallery(FakeResizer(), ["front.jpg", "back.PNG"], width=100)
        assert gallery.tiles == [
            Tile("front.jpg", "/thumbs/100/front.jpg"),
            Tile("back.PNG", "/thumbs/100/back.PNG"),
        ]


    async def test_other_files_are_left_out():
        gallery = await build_gallery(FakeResizer(), ["plan.pdf", "front.jpg"])
        assert [tile.source for tile in gallery.tiles] == ["front.jpg"]


    async def test_corrupt_photo_is_not_the_cover():
        gallery = await build_gallery(FakeResizer(corrupt={"a.jpg"}), ["a.jpg", "b.jpg"])
        assert gallery.tiles[0] == Tile("a.jpg", PLACEHOLDER)
        assert gallery.cover == "/thumbs/320/b.jpg"


    async def test_no_photos():
        assert (await build_gallery(FakeResizer(), [])).cover == PLACEHOLDER


    @pytest.mark.parametrize("options, expected", [({}, 4), ({"workers": 1}, 1), ({"workers": 20}, 6)])
    async def test_photos_are_resized_concurrently(options, expected):
        resizer = FakeResizer()
        uploads = [f"{number}.jpg" for number in range(6)]
        gallery = await build_gallery(resizer, uploads, **options)
        assert resizer.most_active == expected
        assert [tile.source for tile in gallery.tiles] == uploads


    async def test_needs_a_worker():
        with pytest.raises(ValueError, match="at least 1"):
            await build_gallery(FakeResizer(), [], workers=0)
proof: |
  import pytest
  from anyio.lowlevel import checkpoint

  from gallery.build import build_gallery


  class UnevenResizer:
      async def resize(self, source, width):
          for _ in range(20 if source == "large.jpg" else 1):
              await checkpoint()
          return source


  @pytest.mark.anyio
  async def test_slow_first_photo_is_still_the_cover():
      gallery = await build_gallery(UnevenResizer(), ["large.jpg", "small.jpg"])
      assert gallery.cover == "large.jpg"
