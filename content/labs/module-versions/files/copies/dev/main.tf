terraform {
  required_providers {
    local = {
      source  = "hashicorp/local"
      version = "~> 2.9"
    }
  }
}

resource "local_file" "config" {
  filename = "${path.module}/out/app.conf"
  content  = "name=api\nenv=dev\nreplicas=1\n"
}

resource "local_file" "banner" {
  filename = "${path.module}/out/banner.txt"
  content  = "api (dev)\n"
}
