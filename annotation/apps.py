from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.filters import OutcomeFilter
        from detection.filters import CandidateFilter

        CandidateFilter.base_filters["verdict"] = OutcomeFilter()
