"""Workbooks and JSON Lines, as pandas and openpyxl write and read them."""

import os
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import semisup

BUILD = Path(__file__).parents[2] / "build"
PARQUET = (BUILD / "lib/libsemisup_parquet.so").exists() or "SEMISUP_REQUIRE_PARQUET" in os.environ
WRITERS = {
    "xlsx": lambda table, file: table.to_excel(file, index=False),
    "jsonl": lambda table, file: table.to_json(file, orient="records", lines=True),
    "parquet": lambda table, file: table.to_parquet(file),
}
READERS = {
    "xlsx": pd.read_excel,
    "jsonl": lambda file: pd.read_json(file, lines=True, precise_float=True),
    "parquet": pd.read_parquet,
}


@pytest.mark.parametrize("ending", WRITERS)
def test_each_format_gives_the_answers_of_csv(ending, penguins, command_line):
    if ending == "parquet" and not PARQUET:
        pytest.skip("built without Parquet")
    X, y = penguins
    table = X.assign(label=y, id=[f"r{row}" for row in X.index])
    table.to_csv("birds.csv", index=False)
    WRITERS[ending](table, f"birds.{ending}")
    label = ("label", "--method", "em")
    expected = command_line(*label, "birds.csv", "--save", "model")
    assert command_line(*label, f"birds.{ending}").equals(expected)
    predict = ("predict", "model", "--top", "2")
    expected = command_line(*predict, "birds.csv")
    assert command_line(*predict, f"birds.{ending}").equals(expected)

    subprocess.run([BUILD / "semisup", *predict, "birds.csv", "--out", f"out.{ending}"], check=True)
    pd.testing.assert_frame_equal(READERS[ending](f"out.{ending}"), expected, check_dtype=False)


def test_top_is_the_command_lines(penguins, command_line):
    X, y = penguins
    X.assign(label=y).to_csv("birds.csv", index=False)
    expected = command_line("label", "birds.csv", "--method", "lda", "--top", "2")
    model = semisup.Lda().fit(X, y)
    for found in (model.predict_top(top=2), model.predict_top(X, 2)):
        pd.testing.assert_frame_equal(found, expected.filter(regex="^top_"), check_dtype=False)
    with pytest.raises(subprocess.CalledProcessError):
        command_line("label", "birds.csv", "--top", "0")


def test_files_take_a_tab_and_an_encoding(penguins, tmp_path):
    X, y = penguins
    table = X.assign(label=y)
    table.to_csv(tmp_path / "birds.csv", index=False, encoding="utf-16")
    with pd.ExcelWriter(tmp_path / "birds.xlsx") as book:
        pd.DataFrame({"About": ["penguins"]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, sheet_name="Birds")
    expected = semisup.Lda().fit(X, y)
    for files in (
        semisup.Files(tmp_path / "birds.csv", encoding="utf-16"),
        semisup.Files(tmp_path / "birds.xlsx", tab="Birds"),
    ):
        assert list(semisup.Lda().fit(files).transduction_) == list(expected.transduction_)
        assert list(expected.predict(files)) == list(expected.predict(X))
    with pytest.raises(semisup.DataError, match='encoding="utf-16"'):
        semisup.Lda().fit(tmp_path / "birds.csv")


def test_a_workbook_sheet_is_a_form_and_finds_its_rows_after_sorting(penguins, tmp_path):
    X, y = penguins
    X.insert(0, "id", [f"{row:04}" for row in X.index])
    y = y.replace({"Adelie": "01", "Gentoo": "=x, y"})
    file = tmp_path / "sheet.xlsx"
    semisup.write_sheet(file, X, y, suggest=3, model=semisup.Lda())

    book = openpyxl.load_workbook(file)
    sheet = book.active
    assert sheet.freeze_panes == "A2"
    assert sheet["B2"].alignment.wrap_text
    (rule,) = sheet.data_validations.dataValidation
    assert (rule.formula1, rule.showErrorMessage) == ("choices!$A$1:$A$3", False)
    assert [(cell.value, cell.data_type) for cell in book["choices"]["A"]] == [
        ("01", "s"),
        ("=x, y", "s"),
        ("Chinstrap", "s"),
    ]
    typed = {}
    for line, label in zip(sheet.iter_rows(min_row=2), ["01", "1.10", "new"], strict=True):
        assert line[-1].number_format == "@"
        assert line[-1].coordinate in rule.sqref
        line[-1].value = typed[line[0].value] = label
    book.save(file)

    given = semisup.read_sheets(file, X.sort_values("body_mass_g"))
    assert given["label"].dropna().to_dict() == typed
    with pytest.raises(semisup.DataError, match="not overwritten"):
        semisup.write_sheet(file, X, y, model=semisup.Lda())
