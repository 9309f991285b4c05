module "site_tokyo" {
  source = "./modules/site"
  city   = "tokyo"
  providers = {
    random.region = random
  }
}

module "site_osaka" {
  source = "./modules/site"
  city   = "osaka"
  providers = {
    random.region = random.prod
  }
}
