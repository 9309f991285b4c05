terraform {
  required_providers {
    local = {
      source  = "hashicorp/local"
      version = "~> 2.9"
    }
  }
}

variable "replicas" {
  type    = number
  default = 3
}

module "web" {
  source   = "../modules/web"
  env      = "prod"
  replicas = var.replicas
}

moved {
  from = local_file.config
  to   = module.web.local_file.config
}

moved {
  from = local_file.banner
  to   = module.web.local_file.banner
}
