module "site" {
  source = "./modules/site"

  providers = {
    random.east = random
    random.west = random.seeded
  }
}

output "site_east" {
  value = module.site.east
}

output "site_west" {
  value = module.site.west
}
