provider "local" {
  version = "~> 2.0"
}

variable "city" {
  type = string
}

resource "local_file" "page" {
  filename = "${path.root}/out/${var.city}.txt"
  content  = "What to do when ${var.city} is down.\n"
}
