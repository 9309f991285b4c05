module "bucket" {
  source = "git::{{ workspace_url }}/remote/bucket.git?ref=main"
  name   = "dev-assets"
}
