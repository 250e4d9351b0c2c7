from django.contrib.admin import AdminSite


class ReviewSite(AdminSite):
    site_header = site_title = "cq review"
