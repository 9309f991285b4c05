module "runbook" {
  source   = "./modules/runbook"
  for_each = toset(["tokyo", "osaka"])
  city     = each.key
}

moved {
  from = module.runbook
  to   = module.runbook["tokyo"]
}
