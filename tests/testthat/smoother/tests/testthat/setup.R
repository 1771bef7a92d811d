if (!cudar::cuda_available()) cudar::cuda_set_device("emulator")
