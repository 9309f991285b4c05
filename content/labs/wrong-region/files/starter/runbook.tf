module "runbook" {
  source = "./modules/runbook"
  city   = "tokyo"
}
