from django.apps import AppConfig


class DetectionConfig(AppConfig):
    name = "detection"

    def ready(self) -> None:
        from detection import receivers  # noqa: F401
        from detection.services.standing import add_filters

        add_filters()
