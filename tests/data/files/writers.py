"""A DataFrame in every kind of file, written by the libraries that users write them with."""

import gzip
import io
import zipfile

import pandas as pd
import pyarrow as pa


def _binary(method, **options):
    def write(frame):
        buffer = io.BytesIO()
        getattr(frame, method)(buffer, index=False, **options)
        return buffer.getvalue()

    return write


def _arff(frame):
    numeric = {name: pd.api.types.is_numeric_dtype(frame[name]) for name in frame}
    head = [f"@attribute {name} {'numeric' if own else 'string'}" for name, own in numeric.items()]
    columns = [
        ["?" if pd.isna(x) else str(x) if own else repr(str(x)) for x in frame[name].array]
        for name, own in numeric.items()
    ]
    return "\n".join(["@relation r", *head, "@data", *map(",".join, zip(*columns, strict=True))])


def stream(frame, rows=7):
    table, buffer = pa.Table.from_pandas(frame), io.BytesIO()
    with pa.ipc.new_stream(buffer, table.schema) as writer:
        writer.write_table(table, rows)
    return buffer.getvalue()


def feather(frame):
    frame.to_feather(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _json(**options):
    return lambda frame: frame.to_json(double_precision=6, **options)


WRITERS = {
    "CSV": lambda frame: frame.to_csv(index=False),
    "CSV with an index": lambda frame: frame.to_csv(),
    "TSV, gzipped": lambda frame: gzip.compress(frame.to_csv(index=False, sep="\t").encode()),
    "JSON Lines": _json(orient="records", lines=True),
    "JSON records": _json(orient="records"),
    "JSON columns": _json(),
    "JSON split": _json(orient="split"),
    "ARFF": _arff,
    "Parquet": _binary("to_parquet"),
    "xlsx": _binary("to_excel", engine="openpyxl"),
    "Feather": feather,
    "Arrow stream": stream,
    "CSV, zipped": lambda frame: zipped({"a.csv": frame.to_csv(index=False)}),
}


def save(path, frame, kind="CSV"):
    content = WRITERS[kind](frame.reset_index(drop=True))
    path.write_bytes(content.encode() if isinstance(content, str) else content)
