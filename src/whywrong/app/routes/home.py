"""The first page: where work is dropped in, and the classes."""

from importlib.resources import files

from fastapi import APIRouter, Request, Response

from whywrong.app.desk import AtDesk

router = APIRouter()


@router.get("/report.css")
def report_style() -> Response:
    return Response((files("whywrong.reports") / "templates" / "report.css").read_bytes(), media_type="text/css")
