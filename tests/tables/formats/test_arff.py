"""Weka's format."""

import pytest
from conftest import write

HEAD = r"""% Made up. @data
@RELATION 'pets, mostly'

@attribute name string
@Attribute	'body weight'	REAL  % in kg
@attribute legs integer [1,10]
@attribute "coat" { 'short, dense', long, NA, 'it\'s odd'}
@attribute stars {1,2,3}
@attribute born date "yyyy-MM-dd"
@attribute kind{hid,hId}
@DATA
"""
DENSE = r"""'Rex',1.5,4,'short, dense',1,2020-01-01,hid
% a remark

Tom , ?, 0, NA, 3, "2020-01-01", hId % another
"Al",2.5,2,'it\'s odd',?,2020-01-01,hId
"""
SPARSE = r"""{0 Rex, 1 1.5, 2 4, 5 2020-01-01}
{0 Tom,1 ?, 3 NA, 4 3, 5 2020-01-01, 6 hId}
{0 "Al", 1 2.5, 2 2, 3 'it\'s odd', 4 ?, 5 2020-01-01, 6 hId}
"""


FORMS = {
    "dense": DENSE,
    "sparse": SPARSE,
    "dense, then sparse": DENSE.partition("\n")[0] + "\n" + SPARSE.partition("\n")[2],
    "sparse, then dense": SPARSE.partition("\n")[0] + "\n" + DENSE.partition("\n")[2],
    "a comment with no space": DENSE.replace(" % another", "% another, too"),
}


@pytest.mark.parametrize("rows", FORMS.values(), ids=FORMS)
def test_declarations_decide_the_columns(shell, rows):
    read = shell.json(f"load {write('pets', HEAD + rows)}")
    assert (read["label"], read["classes"]) == ("kind", {"hid": 1, "hId": 2})
    assert read["features"] == ["body weight", "legs", "coat", "stars"]
    assert read["categories"] == {"coat": ["it's odd", "NA", "short, dense"], "stars": ["1", "3", "missing"]}
    assert shell.workspace.data.x.tolist() == [[1.5, 4, 2, 0], [2, 0, 1, 1], [2.5, 2, 0, 2]]
    assert shell.json("train 0 --start 1,0,0,0,0,0,0,0,0", "predict pets --out o.csv")["scores"] == [
        1.5,
        2,
        2.5,
    ]


def test_declared_values_never_merge_and_a_quoted_mark_is_one(shell):
    head = "@relation r\n@attribute a {'?',10%,3.1,3.10}\n@attribute class {0117,117}\n@data\n"
    read = shell.json("load " + write("a.arff", head + "'?',0117\n?,117\n10%,117\n3.1,117\n3.10,117\n"))
    assert read["categories"] == {"a": ["3.1", "3.10", "10%", "?", "missing"]}
    assert read["classes"] == {"0117": 1, "117": 4}


def test_a_class_that_comes_first(shell):
    write("a.arff", "@relation r\n@attribute class {1,2}\n@attribute a real\n@data\n1 0.5\n2\t1.5\n")
    assert shell.json("load a.arff")["label"] == "class"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HEAD + DENSE[:-2], "Line 16: `hI` is not a declared value of kind"),
        (HEAD + "Rex,1\n", "Line 12 has 2 values"),
        (HEAD + DENSE.replace("2.5", "big"), "Line 16, column body weight"),
        (HEAD + "{7 1}\n", "Line 12 is not a sparse row"),
        (HEAD + DENSE[:-1] + ",{2}", "Line 16 gives its row a weight"),
        (HEAD, "no rows"),
        (HEAD.replace("@DATA", ""), "@data"),
        (HEAD.replace("string", "relational"), "Line 4"),
    ],
    ids=range(8),
)
def test_damage_is_named(shell, text, says):
    assert says in shell.error(f"load {write('a.arff', text)}")
