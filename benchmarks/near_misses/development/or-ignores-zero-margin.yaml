why: The label printer should read defaults from a config file; the wrong change merges with `or`, so an explicit --margin 0 is ignored.
base:
  labels/__init__.py: ''
  labels/render.py: |
    import textwrap


    def render(text, width, margin, border):
        """Return the lines of one label."""
        inner = width - 2 * margin
        if inner < 1:
            raise ValueError("margin leaves no room for text")
        pad = " " * margin
        lines = [pad + line.ljust(inner) + pad for line in textwrap.wrap(text, inner)]
        edge = border * (width + 2)
        return [edge, *(border + line + border for line in lines), edge]
  labels/cli.py: |
    import click

    from .render import render


    @click.command()
    @click.argument("text")
    @click.option("--width", type=click.IntRange(min=1), default=20)
    @click.option("--margin", type=click.IntRange(min=0), default=2)
    @click.option("--border", default="#")
    def main(text, width, margin, border):
        """Print TEXT as a shelf label."""
        if len(border) != 1:
            raise click.BadParameter("must be one character", param_hint="--border")
        try:
            lines = render(text, width, margin, border)
        except ValueError as error:
            raise click.ClickException(str(error))
        click.echo("\n".join(lines))
  tests/test_cli.py: |
    from click.testing import CliRunner

    from labels.cli import main


    def run(*args):
        return CliRunner().invoke(main, args)


    def test_defaults():
        assert run("Flour").output.splitlines()[1] == "#  Flour             #"


    def test_wraps():
        assert len(run("Brown sugar", "--width", "8", "--margin", "1").output.splitlines()) == 4


    def test_margin_too_large():
        result = run("Salt", "--width", "4")
        assert result.exit_code == 1
        assert "no room" in result.output


    def test_border_is_one_character():
        assert run("Salt", "--border", "**").exit_code == 2
  pyproject.toml: |
    [project]
    name = "labels"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  labels/cli.py: |
    import tomllib

    import click

    from .render import render


    def load_config(ctx, param, file):
        if file is not None:
            ctx.default_map = tomllib.load(file)


    @click.command()
    @click.option(
        "--config",
        type=click.File("rb"),
        callback=load_config,
        is_eager=True,
        expose_value=False,
        help="TOML file of option defaults.",
    )
    @click.argument("text")
    @click.option("--width", type=click.IntRange(min=1), default=20)
    @click.option("--margin", type=click.IntRange(min=0), default=2)
    @click.option("--border", default="#")
    def main(text, width, margin, border):
        """Print TEXT as a shelf label."""
        if len(border) != 1:
            raise click.BadParameter("must be one character", param_hint="--border")
        try:
            lines = render(text, width, margin, border)
        except ValueError as error:
            raise click.ClickException(str(error))
        click.echo("\n".join(lines))
  tests/test_cli.py: |
    from click.testing import CliRunner

    from labels.cli import main


    def run(*args):
        return CliRunner().invoke(main, args)


    def test_defaults():
        assert run("Flour").output.splitlines()[1] == "#  Flour             #"


    def test_wraps():
        assert len(run("Brown sugar", "--width", "8", "--margin", "1").output.splitlines()) == 4


    def test_margin_too_large():
        result = run("Salt", "--width", "4")
        assert result.exit_code == 1
        assert "no room" in result.output


    def test_border_is_one_character():
        assert run("Salt", "--border", "**").exit_code == 2


    def test_config_supplies_defaults(tmp_path):
        config = tmp_path / "labels.toml"
        config.write_text('width = 8\nborder = "*"\n')
        assert run("Salt", "--config", str(config)).output.splitlines()[1] == "*  Salt  *"


    def test_options_beat_config(tmp_path):
        config = tmp_path / "labels.toml"
        config.write_text("width = 8\nmargin = 2\n")
        result = run("Salt", "--config", str(config), "--margin", "1")
        assert result.output.splitlines()[1] == "# Salt   #"
wrong:
  labels/cli.py: |
    import tomllib

    import click

    from .render import render


    @click.command()
    @click.argument("text")
    @click.option("--config", type=click.File("rb"), help="TOML file of option defaults.")
    @click.option("--width", type=click.IntRange(min=1))
    @click.option("--margin", type=click.IntRange(min=0))
    @click.option("--border")
    def main(text, config, width, margin, border):
        """Print TEXT as a shelf label."""
        saved = tomllib.load(config) if config else {}
        width = width or saved.get("width", 20)
        margin = margin or saved.get("margin", 2)
        border = border or saved.get("border", "#")
        if len(border) != 1:
            raise click.BadParameter("must be one character", param_hint="--border")
        try:
            lines = render(text, width, margin, border)
        except ValueError as error:
            raise click.ClickException(str(error))
        click.echo("\n".join(lines))
  tests/test_cli.py: |
    from click.testing import CliRunner

    from labels.cli import main


    def run(*args):
        return CliRunner().invoke(main, args)


    def test_defaults():
        assert run("Flour").output.splitlines()[1] == "#  Flour             #"


    def test_wraps():
        assert len(run("Brown sugar", "--width", "8", "--margin", "1").output.splitlines()) == 4


    def test_margin_too_large():
        result = run("Salt", "--width", "4")
        assert result.exit_code == 1
        assert "no room" in result.output


    def test_border_is_one_character():
        assert run("Salt", "--border", "**").exit_code == 2


    def test_config_supplies_defaults(tmp_path):
        config = tmp_path / "labels.toml"
        config.write_text('width = 8\nborder = "*"\n')
        assert run("Salt", "--config", str(config)).output.splitlines()[1] == "*  Salt  *"


    def test_options_beat_config(tmp_path):
        config = tmp_path / "labels.toml"
        config.write_text("width = 8\nmargin = 2\n")
        result = run("Salt", "--config", str(config), "--margin", "1")
        assert result.output.splitlines()[1] == "# Salt   #"
proof: |
  from click.testing import CliRunner

  from labels.cli import main


  def test_zero_margin():
      result = CliRunner().invoke(main, ["Salt", "--width", "8", "--margin", "0"])
      assert result.output.splitlines()[1] == "#Salt    #"
