variable "name" {
  type = string
}

module "suffix" {
  source = "./modules/suffix"
}

output "id" {
  value = "${var.name}-${module.suffix.hex}"
}
