"""fastText with word pairs, on words split much as ours are. As a script, it takes a file of messages."""

import os
import re
import sys
import tempfile

import fasttext

WORD = re.compile(r"[\u3040-\u9fff!?$£€]|[^\W\u3040-\u9fff]+")


def cleaned(text):
    return " ".join(WORD.findall(text.lower()))


def fit_and_predict(texts, labels, new_texts, folder, epochs=25):
    path = os.path.join(folder, "training.txt")
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(
            f"__label__{label} {cleaned(text)}\n" for text, label in zip(texts, labels, strict=True)
        )
    model = fasttext.train_supervised(
        path, epoch=epochs, lr=1, wordNgrams=2, thread=os.cpu_count(), verbose=0
    )
    return [best[0].removeprefix("__label__") for best in model.predict(list(map(cleaned, new_texts)))[0]]


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as source, tempfile.TemporaryDirectory() as scratch:
        messages, classes = zip(*(line.rstrip("\n").split("\t") for line in list(source)[1:]), strict=True)
        print(len(fit_and_predict(messages, classes, messages, scratch, epochs=5)))
