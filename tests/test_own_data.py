"""Lesson 16's panels, driven through their controls as a reader would."""

from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import lib
from lib import data
from lib.explorers import own_data as own
from lib.explorers.own_data.analysis import shortened
from lib.explorers.own_data.profile import kind

PRICE, WIDTH = "$price$ <b>", "_width"


def awkward(n=40):
    rng = np.random.default_rng(0)
    height = rng.normal(160, 10, n).round(1)
    table = pd.DataFrame(
        {
            "名前": ["=1+1", *(f"生徒{i}" for i in range(1, n))],
            "組": rng.choice(["赤", "<i>白"], n),
            "year": rng.choice([2023, 2024], n),
            "school": 7,
            "身長": height,
            WIDTH: rng.normal(size=n).round(3),
            PRICE: (2 * height + rng.normal(size=n)).round(2),
        }
    )
    table.loc[[2, 5], "身長"] = np.nan
    return table


def upload(source, content, name="class.csv"):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(sep=";", decimal=",", index=False).encode()
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    source.upload.value = [file | {"last_modified": datetime.now(UTC)}]


def selection_of(table):
    source = own.Source()
    upload(source, table)
    return own.Selection(source)


def said(panel):
    return " ".join(panel.notice.messages)


@pytest.fixture(scope="module")
def bench():
    """Every panel, opened on the penguins and then given the awkward table. Leave it unchanged."""
    source = own.Source()
    chosen = own.Selection(source)
    kinds = [own.Regression, own.Components, own.Clustering, own.Checking, own.Saving]
    panels = {kind.__name__.lower(): kind(chosen) for kind in kinds}
    upload(source, awkward())
    return SimpleNamespace(source=source, chosen=chosen, **panels)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.5, 2, np.nan, 1], "number"),
        ([1e-30, 3e-30, 2e-30], "number"),
        ([0.3, 0.1 + 0.2, 0.3], "constant"),
        ([np.nan, np.nan], "empty"),
        ([11, 12, 13, 14], "identifier"),
        (["a", "b", None, "c"], "identifier"),
        (["a", "b", "a"], "category"),
        ([True, False, True], "category"),
        (["1", "2", "oops", "2"], "numbers with text"),
        ([1, np.inf, 2], "numbers with infinity"),
        ([f"town {i % 30}" for i in range(60)], "text with many values"),
    ],
)
def test_kind_of_column(values, expected):
    assert kind(pd.Series(values)) == expected


def test_an_upload_reaches_every_panel(bench):
    assert "class.csv: 40 rows and 7 columns" in bench.source.report.text
    assert "身長 | number | 2 |" in bench.source.report.text
    assert list(bench.chosen.table) == ["組", "year", "身長", WIDTH, PRICE]
    assert "Using 38 of 40 rows" in bench.chosen.report.text
    assert "Left out: '名前', 'school'" in bench.chosen.report.text
    for panel in (bench.regression, bench.components, bench.clustering):
        assert panel.ready and not panel.explorer.notice.messages
    assert bench.checking.picture is None  # It was the penguins'.


def test_names_stay_text(bench):
    for report in (bench.source.report, bench.regression.coefficients):
        assert "$price$ &lt;b&gt;" in report.widget.value
        assert "<b>" not in report.widget.value and "<i>" not in report.widget.value
    drawn = {text.get_text() for text in bench.components.figure.axes[0].texts}
    assert {"身長", r"\$price\$ <b>", "組: <i>白"} <= drawn


def test_long_names_keep_both_ends():
    assert shortened("flipper_length_mm", 17) == "flipper_length_mm"
    assert shortened("answer to question 12", 9) == "answ…n 12"
    assert shortened("一二三四五六七八", 9) == "一二…七八"


def test_without_a_kernel_there_is_a_summary_and_a_picture(bench):
    assert "<table" in bench.source._repr_mimebundle_()[0]["text/html"]
    shown, metadata = bench.components._repr_mimebundle_()
    assert "image/png" in shown and "PCAMIX biplot of 38 rows" in metadata["image/png"]["alt"]


@pytest.mark.parametrize("method", ["FKM", "RKM", "PCA or PCAMIX", "regression"])
def test_the_optimiser_confirms_each_method(bench, method):
    bench.checking.method.value = method
    bench.checking.button.click()
    assert "Closed form and optimiser agree" in bench.checking.report.text
    bench.checking.refresh()


def test_a_wrong_closed_form_is_not_confirmed(bench, monkeypatch):
    def wrong(X, y):
        return lib.fit_linear(X, 1.01 * y)

    monkeypatch.setattr("lib.explorers.own_data.regression.fit_linear", wrong)
    bench.checking.method.value = "regression"
    bench.checking.button.click()
    assert "Not confirmed" in said(bench.checking) and bench.checking.picture is None


def test_saved_results_are_the_librarys_beside_the_original_names(bench, tmp_path):
    for panel in (bench.regression, bench.components, bench.clustering):
        panel.explorer.set(sigma=0.5)
    bench.saving.path.value = str(tmp_path / "out.xlsx")
    bench.saving.button.click()
    saved = pd.read_excel(tmp_path / "out.xlsx", index_col=0)
    assert list(saved.index) == list(awkward()["名前"])
    assert list(np.flatnonzero(saved.isna().all(axis=1))) == [2, 5]

    saved, table = saved.dropna(), awkward().dropna().drop(columns=["名前", "school"])
    assert np.allclose(saved.filter(like="PCAMIX"), lib.pcamix(table, 2).scores)
    design = pd.get_dummies(table.drop(columns=PRICE)).to_numpy(dtype=float)
    assert np.allclose(saved.iloc[:, 0], design @ np.linalg.lstsq(design, table[PRICE])[0])
    clusters = lib.reduced_kmeans(table.drop(columns="組"), 3, 2, standardize=True)
    assert list(saved["RKM cluster"]) == list(clusters.labels + 1)
    assert bench.clustering.explorer.values["search"] == "full"


def test_saving_replaces_a_file_only_with_leave_and_only_once(bench, tmp_path):
    saving, path = bench.saving, tmp_path / "out.csv"
    path.write_text("mine")
    saving.path.value = str(path)
    saving.button.click()
    assert "tick “overwrite”" in said(saving) and path.read_text() == "mine"
    saving.overwrite.value = True
    saving.button.click()
    assert "'=1+1," in path.read_text(encoding="utf-8-sig") and not saving.overwrite.value


@pytest.mark.parametrize("name", ["", "out.txt", "nowhere/out.csv"])
def test_a_bad_name_to_save_under_is_a_message(bench, tmp_path, name):
    bench.saving.path.value = str(tmp_path / name)
    bench.saving.button.click()
    assert "Cannot save" in said(bench.saving) and not list(tmp_path.iterdir())


def test_the_source_file_is_never_overwritten(tmp_path):
    path = lib.save_table(awkward(), tmp_path / "class.csv")
    saving = own.Saving(own.Selection(own.Source(f'"{path}"')))
    saving.path.value, saving.overwrite.value = str(path), True
    saving.button.click()
    assert "is the table that was read" in said(saving)


@pytest.mark.parametrize(
    ("content", "setting", "value", "columns"),
    [
        (b"a;b\n1,234;x\n2,345;y\n".replace(b";", b"\t"), "decimal", ",", ["a", "b"]),
        (b"2020,2021\n1,2\n3,4\n", "header", 0, ["2020", "2021"]),
        (b"1,2\n3,4\n5,6\n", "header", None, ["column 1", "column 2"]),
    ],
)
def test_the_control_that_a_message_names_settles_it(content, setting, value, columns):
    source = own.Source()
    chosen = own.Selection(source)
    upload(source, content)
    assert setting in said(source) and "Waiting" in chosen.report.text
    source.reading[setting].value = value
    assert list(source.table) == columns and not said(source)


def test_sheet_encoding_and_sep(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        awkward(9).to_excel(book, sheet_name="2023", index=False)
        awkward(12).to_excel(book, sheet_name="2024", index=False)
    source = own.Source(tmp_path / "book.xlsx")
    assert "sheet" in said(source)
    source.reading["sheet"].value = "2024"
    assert len(source.table) == 12

    (tmp_path / "old.txt").write_bytes("身長:体重\n1:2\n3:5\n".encode("euc_jp"))
    source = own.Source(tmp_path / "old.txt", encoding="euc_jp", sep=":")
    assert list(source.table) == ["身長", "体重"]
    upload(source, awkward())
    assert source.table.shape == (40, 7) and not source.path.value  # The settings were forgotten.


def test_a_missing_file_takes_the_old_picture_away(tmp_path):
    source = own.Source()
    components = own.Components(own.Selection(source))
    source.path.value = str(tmp_path / "absent.csv")
    assert "Cannot open" in said(source) and not source.report.text
    assert not components.body.children and "image/png" not in components.still()[0]


def test_dropping_rows_is_a_choice_with_a_count():
    chosen = own.Selection(own.Source())
    assert chosen.drop.description == "drop the 11 rows with a gap"
    chosen.drop.value = False
    assert not chosen.ready and "'sex' (11)" in said(chosen)
    chosen.columns.value = ["species", "island"]
    assert len(chosen.table) == 344


def test_unfit_columns_are_named_beside_the_list():
    chosen = selection_of(awkward())
    chosen.columns.value = ["school", WIDTH]
    assert not chosen.ready and "constant" in said(chosen) and "'school'" in said(chosen)
    chosen.columns.value = ["名前", WIDTH, PRICE]
    assert "identifier" in said(chosen) and list(chosen.table) == [WIDTH, PRICE]
    chosen.columns.value = [WIDTH]
    assert "at least two columns" in said(chosen)


def test_codes_become_categories():
    chosen = selection_of(awkward())
    chosen.codes.value = ["year"]
    assert set(chosen.table["year"]) == {"2023", "2024"} and "year" not in chosen.numbers


def test_numeric_columns_give_pca_standardised_or_not():
    chosen = own.Selection(own.Source(), data.MEASUREMENTS)
    components = own.Components(chosen)
    chosen.standardise.value = False
    words, scores = components.results()
    assert words == "PCA with p = 2" and components.colour.value == "species"
    assert np.allclose(scores, lib.pca(data.penguins(False)[data.MEASUREMENTS].dropna(), 2).scores)


def test_categories_alone_have_components_but_no_regression_or_clusters():
    chosen = own.Selection(own.Source(), ["species", "island"])
    assert "numeric" in said(own.Regression(chosen)) and "numeric" in said(own.Clustering(chosen))
    own.Components(chosen)
    assert own.Saving(chosen).results()[0] == ["PCAMIX with p = 2"]


def test_a_remembered_clustering_warns_again(bench):
    explorer = bench.clustering.explorer
    for p, warns in [(3, True), (2, False), (3, True), (2, False)]:
        assert ("arbitrary" in said(explorer.set(p=p, search="quick"))) == warns


def test_a_cell_that_is_run_again_takes_over_its_followers():
    source = own.Source()
    saving = own.Saving(own.Selection(source))
    own.Selection(source, data.MEASUREMENTS)
    assert "342 of them with results" in saving.report.text


def test_another_component_upwards_keeps_p_and_draws_correlations():
    components = own.Components(own.Selection(own.Source()))
    components.explorer.set(p=4)
    components.upward.value = 3
    assert components.explorer.values["p"] == 4
    birds = data.penguins()
    scores = lib.pcamix(birds, 3).scores
    male = [np.corrcoef(birds["sex"] == "male", scores[:, j])[0, 1] for j in (0, 2)]
    (arrows,) = components.figure.axes[0].collections
    assert np.isclose(np.c_[arrows.U, arrows.V], male).all(axis=1).any()
