terraform {
  required_providers {
    local = {
      source  = "hashicorp/local"
      version = ">= 2.0"
    }
  }
}

variable "env" {
  type = string
}

variable "replicas" {
  type = number
}

resource "local_file" "config" {
  filename = "${path.root}/out/app.conf"
  content  = "name=api\nenv=${var.env}\nreplicas=${var.replicas}\n"
}

resource "local_file" "banner" {
  filename = "${path.root}/out/banner.txt"
  content  = "api (${var.env})\n"
}

output "config_path" {
  value = local_file.config.filename
}
